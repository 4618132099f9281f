#pragma once

#include "widgets/theme.h"

struct budget;

struct tile {
	const struct record *record; /* Given. */
	struct box box;              /* Its place; empty while it waits for its turn. */
};

/*
 * Places tiles, which are in their order already, in the theme's area. Tiles that cannot all be
 * legible at once take turns, and `turn` is any count of those gone by.
 * Returns how many turns it takes to show them all, or 0 when out of memory.
 */
unsigned tiles_arrange(struct budget *budget, struct tile *tiles, size_t count,
                       const struct theme *theme, unsigned turn);
