#include "layout/layout.h"
#include "nodes/card.h"
#include "render/view_node.h"

/* A heading over tiles stands out more than their labels do. */
#define HEADING_SCALE 1.1

static struct text_style heading_style(const struct card *card) {
	return card_value_style(card, card_value_size(card, HEADING_SCALE * card->font_size),
	                        CARD_BOLD);
}

static bool has_heading(const struct card *card) {
	return *card_label(card) || card->icon;
}

/* A low, wide row has its heading at the left. Rows of one width give it the same share. */
static double heading_beside(const struct card *card) {
	const struct draw_context *context = card->context;
	double low = fmax(2 * TILE_MIN_HEIGHT, 0.3 * sizes_usual_height(context->screen));
	bool is_beside = has_heading(card) && record_keyword(card->record, F_LAYOUT) == LAYOUT_ROW &&
	                 !context->natural && context->rect.h < low &&
	                 context->rect.w >= fmax(8 * context->rect.h, 2 * TILE_LOW_WIDTH);
	return is_beside ? round(0.14 * context->rect.w) : 0;
}

/* In a room too low for both, the members matter more than the heading. */
static double heading_height(const struct card *card) {
	double size = heading_style(card).size,
		   height = round(card->padding > 5 ? 1.5 * size : size + 1);
	bool wanted = has_heading(card) && heading_beside(card) == 0;
	return wanted && card->context->rect.h >= height + TILE_MIN_HEIGHT ? height : 0;
}

/* Members have half the padding on a plate, and the group has the other half. */
static struct rect inner_rect(const struct card *card) {
	return rect_inflate(card->context->rect, card->plated ? -floor(card->padding / 2) : 0);
}

static double heading_inset(const struct card *card) {
	return card->plated || card->context->on_plate ? ceil(card->padding / 2) : 0;
}

static double heading_top(const struct card *card, double cap) {
	if (heading_beside(card) > 0) {
		return card->context->rect.y + round((card->context->rect.h - cap) / 2);
	}
	return inner_rect(card).y +
	       (card->plated ? heading_inset(card) : round(0.35 * (heading_height(card) - cap)));
}

static double heading_width(const struct card *card, const struct text_style *style) {
	return (card->icon ? round(1.5 * style->size) : 0) +
	       card_text_width(card, style, card_label(card));
}

/* What the heading leaves free at its right, if that is enough for "1/2". */
static struct box find_heading_end(const struct card *card) {
	if (heading_height(card) == 0) {
		return (struct box){0};
	}
	struct text_style style = heading_style(card);
	struct rect line = rect_inflate(inner_rect(card), -heading_inset(card));
	double cap = card_cap_height(card, &style), spare = line.w - heading_width(card, &style);
	double room = spare * (2 - card_align(card, TEXT_LEFT)) / 2 - style.size;
	struct rect end = {line.x + line.w - room, heading_top(card, cap), room, cap};
	return room >= 2 * style.size ? box_around(end) : (struct box){0};
}

static void arrange_group(struct draw_context *context, struct container *container) {
	struct card card;
	card_init(&card, context, SEVERITY_OK);
	struct rect inner = inner_rect(&card);
	double heading = heading_height(&card), beside = heading_beside(&card);
	bool plated = card.plated || context->on_plate;
	*container = (struct container){
		.layout = record_keyword(context->record, F_LAYOUT),
		.area = box_around((struct rect){inner.x + beside, inner.y + heading, inner.w - beside,
	                                     inner.h - heading}),
		.gap = plated ? 0 : (int)context->sizes->gap,
		.columns = (int)record_number(context->record, F_COLUMNS),
		.heading_end = find_heading_end(&card),
		.plated = plated,
	};
}

static void draw_heading(const struct card *card) {
	struct rect line = rect_inflate(inner_rect(card), -heading_inset(card));
	struct text_style style = heading_style(card);
	double cap = card_cap_height(card, &style);
	double room = heading_beside(card) > 0 ? heading_beside(card) - style.size : line.w;
	double indent = card->icon ? round(1.5 * style.size) : 0;
	double width = fmin(heading_width(card, &style), room);
	struct point at = {line.x + (room - width) * card_align(card, TEXT_LEFT) / 2,
	                   heading_top(card, cap) + cap};
	if (card->icon) {
		card_icon(card, card->icon, card_icon_box(card, &style, at), card->colors.text);
	}
	card_text(card, (struct label){style, card_label(card), TEXT_LEFT, room - indent},
	          (struct point){at.x + indent, at.y}, paint_solid(card->colors.text));
}

static bool draw_group(struct draw_context *context) {
	struct card card;
	card_init(&card, context, SEVERITY_OK);
	card_draw_plate(&card, paint_solid(card.colors.tile));
	if (context->has_members && heading_height(&card) + heading_beside(&card) > 0) {
		draw_heading(&card);
	}
	const struct place *place = context->place;
	if (place && place->turns.count > 1) {
		struct rect box = rect_from_box(place->turns_box);
		turns_draw(context, &place->turns, box, fmin(0.85 * card.font_size, 1.2 * box.h));
	}
	return true;
}

const struct node_type group_type = {.arrange = arrange_group, .draw = draw_group};
