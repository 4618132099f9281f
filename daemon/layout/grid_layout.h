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
