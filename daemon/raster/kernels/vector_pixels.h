#pragma once

/*
 * Moving and blending a vector of pixels. A pixel is worked on as two pairs of 16-bit channels,
 * blue with red and green with alpha, so that nothing has to be unpacked.
 */

#include "raster/kernels/lanes.h"

/* Runs `step` on each whole vector of a row, and then on the rest. `i` and `count` say which. */
#define FOR_EACH_VECTOR(width, step)               \
	do {                                           \
		int i = 0;                                 \
		for (; i + LANES <= (width); i += LANES) { \
			const int count = LANES;               \
			step;                                  \
		}                                          \
		if (i < (width)) {                         \
			const int count = (width)-i;           \
			step;                                  \
		}                                          \
	} while (0)

INLINE u32v splat(uint32_t value) {
	return (u32v){0} + value;
}

INLINE f32v splat_float(float value) {
	return value - (f32v){0};
}

INLINE u16v splat_half(uint32_t value) {
	return (u16v){0} + (uint16_t)value;
}

/* x, x + 1, x + 2 and so on. */
INLINE f32v columns_from(int x) {
	static const float steps[] = {0, 1, 2, 3, 4, 5, 6, 7};
	f32v columns;
	memcpy(&columns, steps, sizeof columns);
	return columns + (float)x;
}

INLINE u32v choose(i32v condition, u32v yes, u32v no) {
	return (yes & (u32v)condition) | (no & ~(u32v)condition);
}

INLINE u32v load(const uint32_t *from, int count) {
	if (count < LANES) {
		return load_some(from, count);
	}
	u32v value;
	memcpy(&value, from, sizeof value);
	return value;
}

INLINE void store(uint32_t *to, u32v value, int count) {
	if (count < LANES) {
		store_some(to, value, count);
	} else {
		memcpy(to, &value, sizeof value);
	}
}

INLINE void store_mask(uint8_t *to, u32v value, int count) {
	uint8_t bytes[LANES];
	store_bytes(bytes, value);
	memcpy(to, bytes, count);
}

struct channels {
	u16v even, odd;
};

INLINE struct channels split(u32v pixels) {
	return (struct channels){(u16v)pixels & 0xff, (u16v)pixels >> 8};
}

INLINE struct channels split_color(uint32_t color) {
	return split(splat(color | 0xff000000));
}

/* source * weight + below * (255 - alpha), with one rounding for each channel. */
INLINE u32v mix(u32v pixels, struct channels source, u16v weight, u16v alpha) {
	struct channels below = split(pixels);
	u16v even = div255_halves(source.even * weight + below.even * (alpha ^ 255));
	u16v odd = div255_halves(source.odd * weight + below.odd * (alpha ^ 255));
	return (u32v)(even | odd << 8);
}

INLINE void blend(uint32_t *to, int count, struct channels color, u16v alpha) {
	store(to, mix(load(to, count), color, alpha, alpha), count);
}

/* Coverage times a colour's alpha. `opaque` is a constant wherever this is inlined. */
INLINE u16v scale_coverage(u32v coverage, uint32_t alpha, bool opaque) {
	u16v halves = both_halves(coverage);
	return opaque ? halves : div255_halves(halves * splat_half(alpha));
}
