#pragma once

#include "protocol/fields.h"
#include "raster/geometry.h"

/* The smallest legible tile, in pixels: a label over a number. */
#define TILE_MIN_WIDTH 60
#define TILE_MIN_HEIGHT 30
/* In a single column, the label can go beside the number. */
#define TILE_MIN_STRIP_HEIGHT 15
/* So it can in a row whose tiles are this wide, and such a row can be this low. */
#define TILE_LOW_WIDTH 200
#define TILE_LOW_HEIGHT 22

/* The screen's top level, or a group. */
struct container {
	enum layout layout;
	struct box area; /* What its tiles share. */
	int gap;
	int columns;            /* Of a grid; 0 for what fits best. */
	struct box heading_end; /* What its heading leaves free, or empty. */
	bool plated;            /* It has a background, so its tiles need none. */
};

struct tile {
	/* What the tile asks for. A size of 0 asks nothing. */
	int columns, rows;    /* Its span in a grid. */
	int column, row;      /* Its place there, from 1. */
	double grow;          /* Its share of a row or a column. */
	struct point fixed;   /* Its w and h. */
	struct point natural; /* Its content's size, which it takes when `grow` is 0. */
	struct point least;   /* What it needs to be legible, beyond the smallest tile. */
	void *data;           /* The caller's. */

	/* What it gets. */
	struct box box;    /* Empty while it waits for its turn. */
	struct point cell; /* The size of one cell of a grid, or else of its box. */
};

/*
 * Places tiles, which are in their order already. Tiles that cannot all be legible at once take
 * turns, and `turn` is any count of those gone by. Returns how many turns show them all.
 * If the cells that they name would not be legible, those and the container's columns are dropped.
 */
unsigned layout_arrange(struct container *container, struct tile *tiles, size_t count,
                        unsigned turn);

/* The area in which each tile would have its natural size. */
struct point layout_measure(const struct container *container, const struct tile *tiles,
                            size_t count);

/* Orders ids as people do, with runs of digits as numbers: web-2 comes before web-10. */
int layout_compare_ids(const char *a, const char *b);
