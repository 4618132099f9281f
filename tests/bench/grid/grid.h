#pragma once

#include "raster/drawing.h"

#define GRID_WIDTH 512
#define GRID_HEIGHT 600
#define STROKE_THICKNESS 2
#define MAX_CORNERS 40
#define STOP_COUNT 3
#define SPRITE_COUNT 4

/* Turned shapes turn about the middle of the surface, so some are partly off it. */
#define PIVOT ((struct point){GRID_WIDTH / 2.0, GRID_HEIGHT / 2.0})

enum figure {
	FIGURE_ALIGNED,
	FIGURE_UNALIGNED,
	FIGURE_TURNED,
	FIGURE_ROUND,
	FIGURE_TURNED_ROUND,
	FIGURE_POLYGON_3,
	FIGURE_POLYGON_10,
	FIGURE_POLYGON_40,
	FIGURE_COUNT,
};

enum style {
	STYLE_SOLID,
	STYLE_LINEAR,
	STYLE_RADIAL,
	STYLE_CONIC,
	STYLE_NEAREST,
	STYLE_BILINEAR,
	STYLE_COUNT,
};

/* One cell of the grid. Its sprites are translucent, and `size` pixels square. */
struct cell {
	bool stroked;
	enum figure figure;
	enum style style;
	int size;
	struct bitmap *sprites[SPRITE_COUNT];
};

/* One shape. A radius, an angle or a corner count of 0 means that it has none. */
struct item {
	struct rect rect;
	double radius, degrees;
	const struct point *corners;
	int corner_count, sprite;
	struct gradient_stop stops[STOP_COUNT]; /* A solid paint has the first one's colour. */
};

/* A point of the item's square, from 0 at its top left to 1 at its bottom right. */
static inline struct point item_diagonal(const struct item *item, double share) {
	return (struct point){item->rect.x + item->rect.w * share, item->rect.y + item->rect.h * share};
}

/* A library that draws the items of one cell. Only `draw` is timed, and it makes each paint anew.
 */
struct library {
	const char *name;
	void *(*create)(const struct surface *surface, const struct cell *cell);
	void (*draw)(void *state, const struct item *item);
	void (*destroy)(void *state);
};

/* Blend2D has no functions unless the benchmark was built with it. */
extern const struct library scanout_library, cairo_library, blend2d_library;
