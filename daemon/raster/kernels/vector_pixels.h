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

INLINE f32v to_float(i32v value) {
	return __builtin_convertvector(value, f32v);
}

/* Rounds towards 0. */
INLINE i32v to_int(f32v value) {
	return __builtin_convertvector(value, i32v);
}

INLINE f32v float_clamp(f32v value, f32v low, f32v high) {
	return float_min(float_max(value, low), high);
}

INLINE f32v float_abs(f32v value) {
	return (f32v)((u32v)value & 0x7fffffff);
}

/* 0, 1, 2 and so on. */
INLINE i32v lane_numbers(void) {
	static const int32_t numbers[MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
	                                           8, 9, 10, 11, 12, 13, 14, 15};
	i32v lanes;
	memcpy(&lanes, numbers, sizeof lanes);
	return lanes;
}

/* first, first + 1, first + 2 and so on. */
INLINE f32v count_from(int first) {
	return to_float(lane_numbers()) + (float)first;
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

/* A processor's own prefetching stops at each page, and a row of a photo is two of them. */
INLINE void read_ahead(const uint32_t *from) {
	// NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the bitmap.
	__builtin_prefetch((const void *)((uintptr_t)from + 4096), 0, 2);
}

/* In a shorter row, the partial stores at both ends cost more than aligning the rest saves. */
#define MIN_ALIGNED_COLUMNS 96

/* How many pixels of a long row to take first, so that no later vector straddles a cache line. */
INLINE int columns_to_alignment(const uint32_t *row, int width) {
	return LANES > 4 && width >= MIN_ALIGNED_COLUMNS ? -(uintptr_t)row / sizeof *row % LANES : 0;
}

struct channels {
	u16v even, odd;
};

INLINE struct channels split(u32v pixels) {
	return (struct channels){(u16v)pixels & 0xff, (u16v)pixels >> 8};
}

INLINE u32v join(struct channels channels) {
	return (u32v)(channels.even | channels.odd << 8);
}

INLINE struct channels split_color(uint32_t color) {
	return split(splat(color | 0xff000000));
}

/* source * weight + below * (255 - alpha), with one rounding for each channel. */
INLINE u32v mix(u32v pixels, struct channels source, u16v weight, u16v alpha) {
	struct channels below = split(pixels);
	u16v even = div255_halves(source.even * weight + below.even * (alpha ^ 255));
	u16v odd = div255_halves(source.odd * weight + below.odd * (alpha ^ 255));
	return join((struct channels){even, odd});
}

INLINE void blend(uint32_t *to, int count, struct channels color, u16v alpha) {
	store(to, mix(load(to, count), color, alpha, alpha), count);
}

/* Coverage times a colour's alpha. `opaque` is a constant wherever this is inlined. */
INLINE u16v scale_coverage(u32v coverage, uint32_t alpha, bool opaque) {
	u16v halves = both_halves(coverage);
	return opaque ? halves : div255_halves(halves * splat_half(alpha));
}

/* Premultiplied pixels over others. It equals blend_weighted with a weight of 255. */
INLINE u32v blend_over(u32v below, u32v source) {
	struct channels channels = split(below);
	u16v rest = alpha_halves(~source);
	return source + join((struct channels){div255_halves(channels.even * rest),
	                                       div255_halves(channels.odd * rest)});
}

INLINE u32v blend_weighted(u32v below, u32v source, u16v weight) {
	return mix(below, split(source), weight, div255_halves(alpha_halves(source) * weight));
}
