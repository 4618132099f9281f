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
	bool bilinear, repeat;
	/*
	 * On any screen, every position is small enough for the 32-bit lanes of the vector kernels, and
	 * not negative if the bitmap repeats.
	 */
	bool fits_lanes;
};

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
