#include <stdio.h>
#include <string.h>

#include "nodes/controls/items/look.h"
#include "protocol/utf8.h"

#define DETAIL_BYTES 200

/* The row whose turn it is. */
struct headline {
	const char *title, *icon;
	char digits[NUMBER_TEXT_BYTES];
	char origin[DETAIL_BYTES + FORMAT_TEXT_BYTES + 8]; /* Its detail and its time. */
};

static void find_headline(struct headline *headline, const struct card *card) {
	struct draw_context *context = card->context;
	const struct value *rows = items_rows(context), *row = value_first(rows);
	struct turns turns =
		card_take_turn(card, rows->count, record_number(context->target, F_ROTATION));
	for (unsigned i = 0; i < turns.turn; i++) {
		row = value_next(row);
	}
	struct item_columns columns = item_columns_find(context->target);
	struct shown time;
	items_show_time(context, item_cell(&columns, row, ITEM_TIME), &time);
	const char *detail = item_text(&columns, row, ITEM_DETAIL, headline->digits);
	snprintf(headline->origin, sizeof headline->origin, "%.*s%s%s",
	         (int)utf8_valid_length(detail, strnlen(detail, DETAIL_BYTES)), detail,
	         *detail && *time.text ? " · " : "", time.text);
	const struct value *icon = item_cell(&columns, row, ITEM_ICON);
	headline->icon = icon && icon->kind == VALUE_TEXT ? value_text(icon) : NULL;
	headline->title = item_text(&columns, row, ITEM_TITLE, headline->digits);
}

static struct text_style title_style(const struct card *card, double usual_size) {
	struct text_style style =
		card_value_style(card, fmax(card_value_size(card, usual_size), MIN_FONT_SIZE), 0);
	style.tabular = false;
	return style;
}

static struct label origin_label(const struct card *card, const struct headline *headline,
                                 enum text_align align, double width) {
	struct label label = {card_style(card, fmax(0.9 * card->font_size, MIN_FONT_SIZE), 0),
	                      headline->origin, align, width};
	label.style.tabular = false;
	return label;
}

/* A title that is too long first shrinks a little, then takes the origin's room, and last is cut.
 */
static void draw_on_one_line(const struct card *card, const struct headline *headline,
                             const char *icon) {
	struct rect room = card->body;
	struct label title = {title_style(card, 1.25 * card->font_size), headline->title};
	if (icon) {
		double side = round(1.1 * card->font_size);
		card_icon(card, icon,
		          (struct rect){room.x, room.y + floor((room.h - side) / 2), side, side},
		          card->colors.muted);
		room.x += round(1.6 * side);
		room.w -= round(1.6 * side);
	}
	struct label origin = origin_label(card, headline, TEXT_RIGHT, room.w);
	double wanted = fmax(card_text_width(card, &title.style, title.text), 1);
	double beside = room.w - card_text_width(card, &origin.style, origin.text) - card->font_size;
	bool has_both = 0.8 * wanted <= beside;
	title.max_width = has_both ? beside : room.w;
	title.style.size = fmax(
		floor(title.style.size * CLAMP(0.99 * title.max_width / wanted, 0.75, 1)), MIN_FONT_SIZE);
	double middle = room.y + room.h / 2;
	card_text(card, title, (struct point){room.x, middle + card_cap_height(card, &title.style) / 2},
	          card_own_paint(card, card->colors.text));
	if (has_both) {
		card_text(
			card, origin,
			(struct point){room.x + room.w, middle + card_cap_height(card, &origin.style) / 2},
			paint_solid(card->colors.muted));
	}
}

static void draw_on_several_lines(const struct card *card, const struct headline *headline) {
	struct rect room = card->body;
	enum text_align align = card_align(card, TEXT_LEFT);
	card_text(card, origin_label(card, headline, align, room.w),
	          (struct point){room.x + room.w * align / 2, room.y + room.h},
	          paint_solid(card->colors.muted));
	room.h -= *headline->origin ? round(1.3 * card->font_size) : 0;
	double size = CLAMP(fmin(room.h / 3, room.w / 14), 1.25 * card->font_size, 3 * card->font_size);
	card_paragraph(card, (struct label){title_style(card, size), headline->title, align}, room,
	               card_own_paint(card, card->colors.text));
}

/* Whether the heading has more to say than the id and the icon, which a ticker does without. */
static bool needs_heading(const struct card *card) {
	const char *label = record_text(card->record, F_LABEL),
			   *note = record_text(card->record, F_NOTE);
	return (label && *label) || (note && *note) || card->context->stale;
}

void items_draw_headline(struct draw_context *context) {
	struct card card;
	struct headline headline = {""};
	card_init(&card, context, SEVERITY_OK);
	if (items_rows(context)) {
		find_headline(&headline, &card);
	}
	card.icon = headline.icon ? headline.icon : card.icon;
	card.strip = card.body.h < 4 * card.font_size;
	card_draw_plate(&card, paint_solid(card.colors.tile));
	bool headed = !card.strip || needs_heading(&card) || !items_rows(context);
	if (headed) {
		card_draw_heading(&card, card_label(&card));
	}
	if (!items_rows(context)) {
		card_draw_nothing(&card);
	} else if (card.strip) {
		draw_on_one_line(&card, &headline, headed ? NULL : card.icon);
	} else {
		draw_on_several_lines(&card, &headline);
	}
}

struct point items_measure_headline(struct draw_context *context) {
	struct card card;
	card_init(&card, context, SEVERITY_OK);
	double size = title_style(&card, 1.25 * card.font_size).size;
	return card_size_around(&card, (struct point){30 * size, size});
}
