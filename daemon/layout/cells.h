#pragma once

#include "raster/geometry.h"

#define CELLS_MAX 64

/* Which cells of a grid are taken: a bit for each. Boxes here count cells, not pixels. */
struct cells {
	int columns, rows;
	int first_open_row;
	uint64_t taken[CELLS_MAX];
};

/* Takes the first free place of this size, in reading order. An empty box if there is none. */
struct box cells_place(struct cells *cells, int columns, int rows);

/* Takes the cells if all of them are on the grid and free. */
bool cells_take(struct cells *cells, struct box box);

int cells_count_free(const struct cells *cells);
