#pragma once

/* A small screen to draw on, and random things to draw. */

#include "base/budget.h"
#include "check.h"
#include "raster/drawing.h"

#define BLACK 0xff000000
#define WHITE 0xffffffff

struct canvas {
	struct budget budget;
	struct surface surface;
	struct drawing drawing;
	struct path path;
};

/* Black, and drawn with the best kernels. Finishing checks that no memory is left charged. */
void canvas_init(struct canvas *canvas, int width, int height);
void test_canvas_finish(struct canvas *canvas);

/* Paints the drawing over `background`, and empties the drawing and the path. */
void canvas_show(struct canvas *canvas, uint32_t background);

static inline uint32_t canvas_pixel(const struct canvas *canvas, int x, int y) {
	return *surface_at(&canvas->surface, x, y);
}

void canvas_add_loop(struct canvas *canvas, const struct point *points, size_t count);

/* Its pixels are the caller's to free. */
struct surface surface_allocate(struct box area, uint32_t pixel);

/* Mostly on the screen, and sometimes beside it. */
struct point random_point(uint64_t *seed, struct box screen);

/* Opaque half of the time. */
uint32_t random_color(uint64_t *seed);

/* Any shape with any paint and transform. The same seed gives the same shape. */
void add_random_shape(struct drawing *drawing, struct budget *budget, struct box clip,
                      uint64_t seed);
