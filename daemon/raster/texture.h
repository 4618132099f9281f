#pragma once

#include "raster/shader.h"

/* Positions in a bitmap are fixed-point, so that stepping along a row is exact. */
#define TEXEL_BITS 24
#define TEXEL_ONE ((int64_t)1 << TEXEL_BITS)

struct texture_shader {
	struct shader base;
	/*
	 * Pixel (x, y) samples at u0 + x * ux + y * uy, and v likewise. The top 8 bits of the fraction
	 * are the next texel's weight, if it is bilinear.
	 */
	int64_t u0, ux, uy, v0, vx, vy;
	struct bitmap *bitmap;
	int64_t left, top; /* With `one_to_one`, the screen pixel of its first texel. */
	uint32_t revision;
	bool bilinear, repeat, one_to_one;
	/*
	 * On any screen, every position is small enough for the 32-bit lanes of the vector kernels, and
	 * not negative if the bitmap repeats.
	 */
	bool fits_lanes;
};

/* The share of the next texel, in 256ths. */
static inline uint32_t texel_weight(int64_t position) {
	return position >> (TEXEL_BITS - 8) & 255;
}

/* Whether the bitmap's rows and columns lie along the screen's. */
static inline bool texture_is_upright(const struct texture_shader *shader) {
	return shader->vx == 0 && shader->uy == 0;
}

/* The row or column that stands for any index. */
static inline int texture_confine(int64_t index, int size, bool repeat) {
	if (index >= 0 && index < size) {
		return (int)index;
	}
	if (!repeat) {
		return index < 0 ? 0 : size - 1;
	}
	index %= size;
	return (int)(index < 0 ? index + size : index);
}

void texture_init(struct shader *base, const struct texture *texture, double opacity);
void texture_finish(const struct shader *base);

/* If the pixels of `area` are a box of the bitmap's, one to one, gives that box. */
static inline bool texture_window(const struct shader *base, struct box area,
                                  struct surface *window) {
	const struct texture_shader *shader = (const struct texture_shader *)base;
	if (base->type != PAINT_BITMAP || !shader->one_to_one) {
		return false;
	}
	const struct bitmap *bitmap = shader->bitmap;
	int64_t x = area.x0 - shader->left, y = area.y0 - shader->top;
	if (x < 0 || y < 0 || x + box_width(area) > bitmap->width ||
	    y + box_height(area) > bitmap->height) {
		return false;
	}
	*window = (struct surface){(uint32_t *)bitmap_row(bitmap, (int)y) + x,
	                           bitmap->stride_bytes / sizeof(uint32_t), area};
	return true;
}
