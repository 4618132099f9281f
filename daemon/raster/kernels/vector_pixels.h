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

/* The vector at `offset` among `count` entries, with 0 for what is past them. */
INLINE u32v load_part(const uint32_t *from, int offset, int count) {
	return offset < count ? load(from + offset, count - offset) : splat(0);
}

/* Unlike memcpy, a store through this leaves the compiler free to keep other types in registers. */
typedef u32v unaligned_u32v __attribute__((aligned(4)));

INLINE void store(uint32_t *to, u32v value, int count) {
	if (count < LANES) {
		store_some(to, value, count);
	} else {
		*(unaligned_u32v *)to = value;
	}
}

INLINE int count_vectors(unsigned columns) {
	return (columns + LANES - 1) / LANES;
}

/* A processor's own prefetching stops at each page, and a row of a photo is two of them. */
INLINE void read_ahead(const uint32_t *from, size_t pixels) {
	// NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the bitmap.
	__builtin_prefetch((const void *)((uintptr_t)from + pixels * sizeof *from), 0, 2);
}

#define UNROLLED _Pragma("GCC unroll 4")

/*
 * For each `i` below `end`, works out `value`, and then runs `put` with that as its `result`.
 * Several values are worked out before any is put, so that the compiler can interleave their
 * instructions. A Cortex-A53 runs instructions in order, and would otherwise wait for each one.
 */
#define IN_GROUPS(i, end, step, value, put)                                         \
	do {                                                                            \
		while ((i) + (GROUP_VECTORS - 1) * (step) < (end)) {                        \
			__typeof__(value) results[GROUP_VECTORS];                               \
			UNROLLED for (int nth = 0; nth < GROUP_VECTORS; nth++, (i) += (step)) { \
				results[nth] = (value);                                             \
			}                                                                       \
			(i) -= GROUP_VECTORS * (step);                                          \
			UNROLLED for (int nth = 0; nth < GROUP_VECTORS; nth++, (i) += (step)) { \
				__typeof__(value) result = results[nth];                            \
				put;                                                                \
			}                                                                       \
		}                                                                           \
		for (; (i) < (end); (i) += (step)) {                                        \
			__typeof__(value) result = (value);                                     \
			put;                                                                    \
		}                                                                           \
	} while (0)

/* In a shorter row, one more vector costs more than aligning the rest saves. */
#define MIN_ALIGNED_COLUMNS 96

/*
 * Stores `value` in each vector of a surface. It is an expression of `y`, `row`, the column `i` and
 * the `count` of pixels, and may read the row there. Partial stores are slow, so the vectors at the
 * ends overlap the middle, and are worked out before it changes. In a long row, no vector of the
 * middle straddles a cache line.
 */
#define MAP_SURFACE(to, value)                                                          \
	do {                                                                                \
		ptrdiff_t i = 0, y = 0, width = box_width((to).area), end = width - LANES;      \
		uint32_t *row = (to).pixels;                                                    \
		for (; end <= 0 && y < box_height((to).area); y++, row += (to).stride_pixels) { \
			const int count = width;                                                    \
			store(row, value, count);                                                   \
		}                                                                               \
		const int count = LANES;                                                        \
		bool aligns = LANES > 4 && width >= MIN_ALIGNED_COLUMNS;                        \
		for (; y < box_height((to).area); y++, row += (to).stride_pixels) {             \
			i = 0;                                                                      \
			u32v head = (value);                                                        \
			i = LANES - (aligns ? (uintptr_t)row / sizeof *row % LANES : 0);            \
			IN_GROUPS(i, end - LANES + 1, LANES, value, store(row + i, result, count)); \
			ptrdiff_t last = i;                                                         \
			i = end;                                                                    \
			u32v tail = (value);                                                        \
			if (last < end) {                                                           \
				i = last;                                                               \
				store(row + i, value, count);                                           \
			}                                                                           \
			store(row, head, count);                                                    \
			store(row + end, tail, count);                                              \
		}                                                                               \
	} while (0)

static TARGET void copy(const struct surface *surface, const uint32_t *from, ptrdiff_t stride) {
	const struct surface to = *surface;
	MAP_SURFACE(to, load(from + y * stride + i, count));
}

/* Lane `index` of each four, in all four. */
INLINE u32v spread(u32v value, int index) {
	return LANES == QUAD_COLUMNS ? splat(value[index]) : quad_lookup(value, splat(index));
}

/* Four entries, in each four lanes. */
INLINE u32v load_quad_table(const uint32_t *entries) {
	return load_quads((const uint32_t *const[]){entries, entries, entries, entries});
}

/*
 * The columns and the rows of LANES quads, on a surface at `area`. They are in such an order that
 * spread(lanes, i) gives those of the i-th vector of pixels.
 */
INLINE struct pair load_places(const struct quads *quads, int first, struct box area) {
	u32v places = load(quads->places + first, LANES);
	if (LANES > QUAD_COLUMNS) {
		u32v lanes = (u32v)lane_numbers();
		places = permute(places, lanes % QUAD_COLUMNS * VECTOR_QUADS + lanes / QUAD_COLUMNS);
	}
	return (struct pair){(places & 0xffff) + area.x0, (places >> 16) + area.y0};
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

INLINE struct channels interpolate_channels(struct channels from, struct channels to, u16v weight) {
	return (struct channels){interpolate(from.even, to.even, weight),
	                         interpolate(from.odd, to.odd, weight)};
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
