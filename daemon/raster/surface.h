#pragma once

#include <stddef.h>

#include "raster/geometry.h"

/*
 * A window on opaque 0xffRRGGBB pixels that someone else owns: the canvas, a strip of a frame or
 * a scanout buffer. `pixels` is the one at the top left of `area`, which is in screen coordinates.
 */
struct surface {
	uint32_t *pixels;
	size_t stride_pixels;
	struct box area;
};

static inline uint32_t *surface_at(const struct surface *surface, int x, int y) {
	return surface->pixels + (size_t)(y - surface->area.y0) * surface->stride_pixels +
	       (x - surface->area.x0);
}

/* The part of the surface inside `box`, which must overlap it. */
static inline struct surface surface_window(const struct surface *surface, struct box box) {
	box = box_intersect(box, surface->area);
	return (struct surface){surface_at(surface, box.x0, box.y0), surface->stride_pixels, box};
}

void surface_fill(const struct surface *surface, uint32_t pixel);

/* Lays a colour over it, whose alpha counts. */
void surface_blend(const struct surface *surface, uint32_t color);

/* Copies the pixels that both have. */
void surface_copy(const struct surface *to, const struct surface *from);
