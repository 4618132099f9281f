#include <stdio.h>

#include "format/translation.h"
#include "nodes/controls/items/look.h"
#include "nodes/controls/items/ticks.h"
#include "nodes/controls/parts.h"
#include "nodes/controls/scroll_window.h"

/* A list that nobody uses goes back to its top, where the newest rows are. */
#define STAY_SECONDS 300
/* A row to tick is this many pixels high, unless that is more than an eighth of the screen. */
#define FINGER_PIXELS 44
#define MEASURED_ROWS 50

struct item_list {
	struct card card;
	const struct value *rows;
	const struct ticks *ticks; /* NULL while the command is only being checked. */
	struct item_columns columns;
	bool has_boxes, has_icons, has_details;
	struct text_style style, small_style;
	double row_height;
};

static bool any_row_has(const struct item_list *list, enum item_cell cell) {
	value_for_each(row, list->rows) {
		if (item_cell(&list->columns, row, cell)) {
			return true;
		}
	}
	return false;
}

static void open_list(struct item_list *list, struct draw_context *context) {
	struct card *card = &list->card;
	*list = (struct item_list){.rows = items_rows(context),
	                           .ticks = context->state,
	                           .columns = item_columns_find(context->target),
	                           .has_boxes = record_boolean(context->target, F_CHECKLIST)};
	card_open(card, context, SEVERITY_OK);
	list->has_icons = list->rows && any_row_has(list, ITEM_ICON);
	list->has_details = list->rows && any_row_has(list, ITEM_DETAIL);
	double size = fmax(card_value_size(card, 1.1 * card->font_size), MIN_FONT_SIZE);
	list->style = card_value_style(card, size, 0);
	list->small_style = card_style(card, fmax(0.78 * size, MIN_FONT_SIZE), 0);
	list->style.tabular = list->small_style.tabular = false;

	double ems = card->padding <= 5 ? 1.3 : list->has_boxes ? 2.5 : 2.1;
	double height = ems * list->style.size + (list->has_details ? 1.3 * list->small_style.size : 0);
	double finger = fmin(FINGER_PIXELS, MIN(context->screen.x1, context->screen.y1) / 8.0);
	list->row_height = round(fmax(height, list->has_boxes ? finger : 0));
}

static double side_of_box(const struct item_list *list) {
	return round(fmin(1.25 * list->style.size, list->row_height - 2));
}

static void draw_tick_box(const struct item_list *list, struct rect box, bool done) {
	const struct card *card = &list->card;
	double radius = round(0.26 * box.w);
	if (done) {
		card_fill(card, box, radius, paint_solid(part_accent(card)));
		part_draw_sign(card, SIGN_CHECK, rect_center(box), 0.6 * box.w,
		               card->colors.tile | OPAQUE_BLACK);
	} else {
		part_stroke(card, box, radius, fmax(round(box.w / 13), 1), card->colors.muted);
	}
	part_cross_out_if_disabled(card, box, radius);
}

/* Draws the box and the icon, and takes their room from the row. */
static void draw_signs(const struct item_list *list, const struct value *row, struct rect *room,
                       bool done) {
	double side = side_of_box(list), step = side + round(0.65 * list->style.size);
	struct rect box = {room->x, room->y + floor((room->h - side) / 2), side, side};
	if (list->has_boxes) {
		draw_tick_box(list, box, done);
		box.x += step;
	}
	const struct value *icon = item_cell(&list->columns, row, ITEM_ICON);
	if (icon && icon->kind == VALUE_TEXT) {
		card_icon(&list->card, value_text(icon), box, list->card.colors.muted);
	}
	double indent = step * (list->has_boxes + list->has_icons);
	room->x += indent;
	room->w -= indent;
}

/* Returns the width that it took from the right of the line. */
static double draw_time(const struct item_list *list, const struct value *row, struct point end,
                        double most) {
	const struct card *card = &list->card;
	struct shown time;
	items_show_time(card->context, item_cell(&list->columns, row, ITEM_TIME), &time);
	if (!*time.text || card_text_width(card, &list->small_style, time.text) > most) {
		return 0;
	}
	return list->small_style.size +
	       card_text(card, (struct label){list->small_style, time.text, TEXT_RIGHT, most}, end,
	                 paint_solid(card->colors.muted));
}

static void draw_words(const struct item_list *list, const struct value *row, struct rect room,
                       bool done) {
	const struct card *card = &list->card;
	char digits[2][NUMBER_TEXT_BYTES];
	struct label title = {list->style, item_text(&list->columns, row, ITEM_TITLE, digits[0]),
	                      TEXT_LEFT, room.w};
	struct label detail = {list->small_style,
	                       item_text(&list->columns, row, ITEM_DETAIL, digits[1]), TEXT_LEFT,
	                       room.w};
	double cap = card_cap_height(card, &list->style);
	double below = *detail.text ? round((card->padding <= 5 ? 1.1 : 1.4) * detail.style.size) : 0;
	double baseline = room.y + round((room.h + cap - below) / 2);
	/* The time shares the detail's line where there is one, which leaves the title more room. */
	(*detail.text ? &detail : &title)->max_width -=
		draw_time(list, row, (struct point){room.x + room.w, baseline + below}, room.w / 2);
	struct paint muted = paint_solid(card->colors.muted);
	double width = card_text(card, title, (struct point){room.x, baseline},
	                         done ? muted : card_own_paint(card, card->colors.text));
	card_text(card, detail, (struct point){room.x, baseline + below}, muted);
	if (done) {
		card_fill(card,
		          (struct rect){room.x, baseline - round(0.42 * cap), width,
		                        fmax(round(list->style.size / 14), 1)},
		          0, muted);
	}
}

static void draw_row(const struct item_list *list, const struct scroll_window *window, size_t index,
                     const struct value *row) {
	const struct card *card = &list->card;
	const struct tick *tick =
		list->ticks && index < list->ticks->count ? &list->ticks->rows[index] : NULL;
	struct rect room = scroll_window_row(window, index), tile = card->context->rect;
	if (scroll_window_is_pressed(window, index) && card->colors.mono) {
		card_outline(card, room, 0, card->colors.text);
	} else if (scroll_window_is_pressed(window, index)) {
		card_fill(card, (struct rect){tile.x, room.y, tile.w, room.h}, 0,
		          paint_solid(theme_mix(card->colors.text, card->colors.text & 0xffffff, 0.9)));
	}
	if (!card->colors.mono && card->padding > 5 && (index > 0 || card->aside.h > 0)) {
		card_fill(card, (struct rect){room.x, room.y, room.w, ceil(card->font_size / 30)}, 0,
		          paint_solid(theme_mix(card->colors.track, card->colors.track & 0xffffff, 0.3)));
	}
	draw_signs(list, row, &room, tick && tick->done);
	draw_words(list, row, room, tick && tick->done);
	if (tick && list->has_boxes) {
		scroll_window_add_row(window, index, tick->key);
	}
}

/* What is left to do, or else how many rows are out of sight. */
static void draw_count(const struct item_list *list, double rows_that_fit) {
	const struct card *card = &list->card;
	const struct locale *locale = &card->context->resources->locale;
	int total = (int)list->rows->count, hidden = total - (int)fmin(round(rows_that_fit), total);
	char text[64] = "";
	if (list->has_boxes && list->ticks) {
		snprintf(text, sizeof text, translate(locale, "%d of %d left"),
		         total - (int)ticks_count_done(list->ticks), total);
	} else if (hidden > 0) {
		snprintf(text, sizeof text, translate(locale, "%d more"), hidden);
	}
	struct label label = {card_style(card, fmax(0.85 * card->font_size, MIN_FONT_SIZE), 0), text,
	                      TEXT_RIGHT, card->aside.w};
	label.style.tabular = false;
	if (card_text_width(card, &label.style, text) <= card->aside.w) {
		card_text(card, label,
		          (struct point){card->aside.x + card->aside.w, card->aside.y + card->aside.h},
		          paint_solid(card->colors.muted));
	}
}

/* It reaches the plate's foot, so that a row which is cut off shows that there are more. */
static struct rect find_window(const struct item_list *list) {
	const struct card *card = &list->card;
	struct rect rect = card->body, tile = card->context->rect;
	bool fits = list->rows->count * list->row_height <= rect.h;
	rect.h = tile.y + tile.h - rect.y - (card->colors.mono ? 2 : 0);
	rect.w -= fits ? 0 : round(0.4 * card->font_size);
	return rect;
}

void items_draw_list(struct draw_context *context) {
	struct item_list list;
	open_list(&list, context);
	if (!list.rows) {
		card_draw_nothing(&list.card);
		return;
	}
	struct scroll_window window = {&list.card,
	                               find_window(&list),
	                               list.row_height,
	                               list.rows,
	                               list.columns.of[ITEM_KEY],
	                               .stay_seconds = STAY_SECONDS,
	                               .shows_cut_rows = true};
	if (window.rect.h < 1 || window.rect.w < 1) {
		return;
	}
	draw_count(&list, window.rect.h / list.row_height);
	part_dim_if_disabled(&list.card);
	scroll_window_open(&window);
	size_t index = 0;
	value_for_each(row, list.rows) {
		if (index >= window.first && index < window.first + window.count) {
			draw_row(&list, &window, index, row);
		}
		index++;
	}
	scroll_window_close(&window);
	scroll_window_draw_bar(&window);
}

struct point items_measure_list(struct draw_context *context) {
	struct item_list list;
	open_list(&list, context);
	size_t count = list.rows ? list.rows->count : 0;
	const struct value *row = list.rows ? value_first(list.rows) : NULL;
	double width = 6 * list.style.size;
	for (size_t i = 0; i < MIN(count, MEASURED_ROWS); i++, row = value_next(row)) {
		char digits[NUMBER_TEXT_BYTES];
		const char *title = item_text(&list.columns, row, ITEM_TITLE, digits);
		double time = item_cell(&list.columns, row, ITEM_TIME) ? 6 * list.style.size : 0;
		width = fmax(width, card_text_width(&list.card, &list.style, title) + time);
	}
	width += (0.5 + 2 * (list.has_boxes + list.has_icons)) * list.style.size;
	return card_size_around(&list.card,
	                        (struct point){width, (double)MAX(count, 1) * list.row_height});
}
