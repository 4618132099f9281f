#include "nodes/widgets/chart/row_layout.h"

#define TURN_SECONDS 8
/* In ems of the rows' type. */
#define LEAST_PITCH 1.2
#define USUAL_PITCH 1.7
#define MOST_PITCH 2.6

static void fit_rows(struct row_layout *layout, const struct card *card, size_t total,
                     double foot) {
	double top = *card_label(card) && !card->strip ? floor(0.2 * card->padding) : 0;
	double height = fmax(card->body.h - top - foot, 1);
	double least_size = fmax(floor(0.6 * card->font_size), MIN_FONT_SIZE);
	size_t most = (size_t)fmax(floor(height / ceil(LEAST_PITCH * least_size)), 1);
	layout->turns = card_take_turn(card, (total + most - 1) / most, TURN_SECONDS);
	size_t each = MAX((total + layout->turns.count - 1) / layout->turns.count, 1);
	layout->first = MIN(layout->turns.turn * each, total);
	layout->count = MIN(each, total - layout->first);
	double usual = card_value_size(card, 0.95 * card->font_size);
	layout->pitch = floor(fmin(height / (double)each, MOST_PITCH * usual));
	layout->top = card->body.y + top;
	layout->style = card_style(card, fmin(usual, fmax(layout->pitch / 1.4, least_size)), 0);
}

void row_layout_init(struct row_layout *layout, struct card *card, size_t total, double foot) {
	fit_rows(layout, card, total, foot);
	if (layout->turns.count > 1 && card_make_room_for_turns(card)) {
		fit_rows(layout, card, total, foot);
	}
}

double row_layout_baseline(const struct row_layout *layout, const struct card *card, size_t index) {
	return round(row_layout_middle(layout, index) + card_cap_height(card, &layout->style) / 2);
}

double row_layout_name_width(const struct row_layout *layout, const struct card *card,
                             const struct series_views *views, double most) {
	/* A name is bold while it is in trouble, and must not move the rest then. */
	struct text_style style = card_style(card, layout->style.size, CARD_BOLD);
	double width = 0;
	for (size_t i = layout->first; i < layout->first + layout->count; i++) {
		width = fmax(width, card_text_width(card, &style, views->items[i].name));
	}
	return fmin(width, floor(most));
}

void row_layout_draw_turns(struct row_layout *layout, const struct card *card,
                           const struct series_views *views) {
	for (size_t i = 0; i < views->count; i++) {
		if (!row_layout_shows(layout, i)) {
			turns_leave_out(&layout->turns, views->items[i].severity);
		}
	}
	card_draw_turns(card, &layout->turns);
}

struct point row_layout_measure(const struct card *card, size_t count, double foot) {
	double pitch = ceil(USUAL_PITCH * card_value_size(card, 0.95 * card->font_size));
	return card_size_around(card, (struct point){2 * card->unit, pitch * (double)MAX(count, 1) +
	                                                                 foot + card->padding / 4});
}
