#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "raster/surface.h"

struct budget;

enum bitmap_format {
	BITMAP_ARGB, /* Premultiplied 0xAARRGGBB. */
	BITMAP_MASK, /* A byte of coverage for each pixel. Rows are padded, with zeros. */
};

/* Shared pixels: a picture, or a glyph.  */
struct bitmap {
	enum bitmap_format format;
	int width, height;
	size_t stride_bytes; /* A mask's rows are padded, and the padding must stay 0. */
	bool opaque;         /* Its maker may promise that every alpha is 255. */
	int references;
	uint8_t *pixels;
	uint32_t
		revision; /* Drawings that were prepared at different revisions compare as different. */
	void (*release)(struct bitmap *bitmap); /* Unless NULL, it frees pixels that lie elsewhere. */
};

/* Transparent, with one reference. NULL past the budget. */
struct bitmap *bitmap_create(struct budget *budget, enum bitmap_format format, int width,
                             int height);

/* Both take NULL. One thread at a time may hold references. */
struct bitmap *bitmap_ref(struct bitmap *bitmap);
void bitmap_unref(struct bitmap *bitmap);

/* An opaque BITMAP_ARGB, with its top left at the screen's. */
static inline struct surface bitmap_surface(const struct bitmap *bitmap) {
	return (struct surface){(uint32_t *)bitmap->pixels,
	                        bitmap->stride_bytes / sizeof(uint32_t),
	                        {0, 0, bitmap->width, bitmap->height}};
}

static inline void *bitmap_row(const struct bitmap *bitmap, int y) {
	return bitmap->pixels + (size_t)y * bitmap->stride_bytes;
}
