#pragma once

#include "layout/cells.h"
#include "layout/layout.h"

#define GRID_LAYOUT_MAX_CELLS (CELLS_MAX * CELLS_MAX)

/*
 * How many of the first tiles are legible in one grid, within `max_cells`: at least 1. It uses
 * their boxes as scratch.
 */
size_t grid_layout_fill(const struct container *container, struct tile *tiles, size_t count,
                        int max_cells);

/* Places tiles that grid_layout_fill accepted, in the grid that makes them largest. */
void grid_layout_place(const struct container *container, struct tile *tiles, size_t count);

/* The container's `columns`, or else as many as the tiles' cells and spans reach. */
int grid_layout_columns(const struct container *container, const struct tile *tiles, size_t count);

/*
 * Places all the tiles at once, each in the cell that it names. One that names none, or one that is
 * taken, gets the first free place. False if a tile would be too small to read.
 */
bool grid_layout_place_cells(const struct container *container, struct tile *tiles, size_t count);
