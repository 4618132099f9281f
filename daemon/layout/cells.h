#pragma once

#include "raster/geometry.h"

#define GRID_MAX 64

/* Which cells are taken: a bit for each. Boxes here count cells, not pixels. */
struct grid {
	int columns, rows;
	int first_open_row;
	uint64_t taken[GRID_MAX];
};

/* Takes the first free place of this size, in reading order. An empty box if there is none. */
struct box grid_place(struct grid *grid, int columns, int rows);

/* Takes the cells if all of them are on the grid and free. */
bool grid_take(struct grid *grid, struct box cells);

int grid_count_free(const struct grid *grid);
