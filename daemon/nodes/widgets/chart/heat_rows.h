#pragma once

/* The series of a heat map as its rows, from the top. Buckets of a histogram are taken apart. */

#include "nodes/widgets/chart/series_view.h"

struct heat_rows {
	struct series_views views; /* Each one's size is the number that its name is, or NAN. */
	bool are_numbers;          /* All the names are, and the largest is at the top. */
	bool are_cumulative;
	struct format name_format; /* Only where the names are numbers. */
};

/* False when out of memory. Its views must be finished either way. */
bool heat_rows_init(struct heat_rows *rows, struct draw_context *context);

/* Writes a row's name as it shows, and returns it. */
const char *heat_rows_name(const struct heat_rows *rows, size_t index, char *out, size_t bytes);

/* Goes through the samples of a row. */
struct heat_walk {
	struct walk own, below;
	bool subtracts, has_next_below;
	struct span last_below, next_below;
};

void heat_walk_init(struct heat_walk *walk, const struct heat_rows *rows, size_t index);

/* The span's `high` is what its cell shows. False after the last. */
bool heat_walk_next(struct heat_walk *walk, struct span *span);
