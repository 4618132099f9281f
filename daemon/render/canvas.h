#pragma once

#include <stdint.h>

#include "protocol/record.h"
#include "raster/surface.h"

struct budget;

#define OPAQUE_BLACK 0xff000000

/*
 * The pixels under the objects. A row that nothing was drawn on is just `color`, and its memory
 * stays untouched, so a screen of widgets alone pays nothing for its canvas.
 *
 * It keeps what a smaller screen hides: a board may boot before its monitor, at another size.
 */
struct canvas {
	struct surface surface; /* Its area is all that is kept, from 0,0. */
	bool *real_rows;
	uint32_t color;
	bool borrowed;       /* The surface is a scanout buffer, or empty while there is none. */
	uint64_t revision;   /* Counts changes. */
	struct record *base; /* The last opaque fill or clear, unless it was one colour. */
	bool blank;          /* Nothing was painted, so the theme's background may show. */
	bool used;           /* Something was painted, if only a clear. */
};

void canvas_finish(struct canvas *canvas);

/* It must not be borrowed. False, with nothing to finish, when out of memory. */
bool canvas_copy(struct canvas *copy, const struct canvas *canvas, struct budget *budget);

/* Keeps a copy of the record, or with NULL forgets it. With no memory for that, it has none. */
void canvas_set_base(struct canvas *canvas, const struct record *base, struct budget *budget);

/* Makes it cover the screen too. New pixels are `color`. False when out of memory. */
bool canvas_grow(struct canvas *canvas, struct box screen);

/* From now on it is these pixels. `surface` may be NULL. */
void canvas_borrow(struct canvas *canvas, const struct surface *surface);

/* Forgets what lies off the screen. */
void canvas_crop(struct canvas *canvas, struct box screen);

/* The same, and makes the rest one colour. */
void canvas_reset(struct canvas *canvas, struct box screen, uint32_t color);

/* The pixels to draw on. `box` must be inside the canvas, and not empty. */
struct surface canvas_open(struct canvas *canvas, struct box box);

/* Whether a box can be read from `surface` as it is. */
bool canvas_is_real(const struct canvas *canvas, struct box box);

/* Fills `to` with the pixels at its area. */
void canvas_read(const struct canvas *canvas, const struct surface *to);
