#pragma once

/* Rows of one height down a card's body, with a name at the left of each. They may take turns. */

#include "nodes/widgets/chart/series_view.h"

struct row_layout {
	struct turns turns;
	size_t first, count; /* The rows of this turn. */
	double top, pitch;
	struct text_style style;
};

/* `foot` is what stays free under the rows. It may take room from the card for "1/2". */
void row_layout_init(struct row_layout *layout, struct card *card, size_t total, double foot);

/* The y of the middle of a row, which counts from the first of all. */
static inline double row_layout_middle(const struct row_layout *layout, size_t index) {
	return layout->top + layout->pitch * ((double)(index - layout->first) + 0.5);
}

double row_layout_baseline(const struct row_layout *layout, const struct card *card, size_t index);

static inline bool row_layout_shows(const struct row_layout *layout, size_t index) {
	return index >= layout->first && index < layout->first + layout->count;
}

/* The width of the names of this turn, as far as `most`. */
double row_layout_name_width(const struct row_layout *layout, const struct card *card,
                             const struct series_views *views, double most);

/* Counts the series of the other turns, and says so on the card. */
void row_layout_draw_turns(struct row_layout *layout, const struct card *card,
                           const struct series_views *views);

/* For `measure`: the size of an open card with so many rows. */
struct point row_layout_measure(const struct card *card, size_t count, double foot);
