#pragma once

#include "render/theme.h"

struct tile {
	const struct record *record; /* Given. */
	struct box box;              /* Its place; empty while it waits for its turn. */
	struct point cell;           /* The size of one cell of the grid, which sets its type's size. */
};

/*
 * Places tiles, which are in their order already, in the theme's area. Tiles that cannot all be
 * legible at once take turns, and `turn` is any count of those gone by.
 * Returns how many turns it takes to show them all, which is 1 or more.
 */
unsigned tiles_arrange(struct tile *tiles, size_t count, const struct theme *theme, unsigned turn);
