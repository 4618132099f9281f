#pragma once

#include "raster/geometry.h"

/* No text is set smaller than this, in pixels: it would not be legible. */
#define MIN_FONT_SIZE 9

/* What all the tiles of one screen share, in whole pixels. */
struct sizes {
	double font_size; /* Of labels. */
	double padding, radius;
	double gap;    /* Between tiles. */
	double margin; /* Around them all. */
};

/* The height of the largest well-shaped tile that fits in a cell. Sizes follow from it. */
static inline double sizes_tile_height(struct point cell) {
	return fmin(cell.y, cell.x / 1.25);
}

/* That height when a screen has about twelve tiles. */
static inline double sizes_usual_height(struct box screen) {
	return MIN(box_width(screen), box_height(screen)) / 3.26;
}

/* Tiles this small take sizes of their own, and leave those of the rest of the screen alone. */
static inline bool sizes_is_crowded(struct box screen, double tile_height) {
	return tile_height < 0.45 * sizes_usual_height(screen);
}

/* For a screen whose smallest tile has this height. `font_size` is 0 unless the theme sets it. */
struct sizes sizes_choose(struct box screen, double tile_height, double font_size);

/* The cell of a tile that suits the sizes. A tile that takes its content's size draws as in this.
 */
static inline struct point sizes_natural_cell(const struct sizes *sizes) {
	return (struct point){round(13 * sizes->font_size), round(8.3 * sizes->font_size)};
}
