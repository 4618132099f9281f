#pragma once

/*
 * The kernels, written once for every vector width. Each does what its namesake in scalar.c does,
 * with the same floating-point operations in the same order. Loops take their choices as
 * arguments and are inlined once for each, so that no choice is made for each pixel.
 */

#include "raster/kernels/vector_gradient.h"

#define FOR_EACH_ROW(to)                                                                 \
	for (ptrdiff_t y = 0, height = box_height((to)->area), stride = (to)->stride_pixels; \
	     y < height; y++)

/* The ends overlap the middle, so that its stores are aligned and none is partial. */
INLINE void store_row(uint32_t *row, int width, u32v color) {
	store(row, color, width);
	if (width <= LANES) {
		return;
	}
	uint32_t *last = row + width - LANES;
	row += LANES - (uintptr_t)row / sizeof *row % LANES;
	for (; last - row > 3 * LANES; row += 4 * LANES) {
		store(row, color, LANES);
		store(row + LANES, color, LANES);
		store(row + 2 * LANES, color, LANES);
		store(row + 3 * LANES, color, LANES);
	}
	for (; row < last; row += LANES) {
		store(row, color, LANES);
	}
	store(last, color, LANES);
}

static TARGET void fill(const struct surface *to, uint32_t color) {
	int width = box_width(to->area);
	uint32_t *pixels = to->pixels;
	if (color >> 24 == 255) {
		FOR_EACH_ROW(to) {
			store_row(pixels + y * stride, width, splat(color));
		}
		return;
	}
	struct channels channels = split_color(color);
	u16v alpha = splat_half(color >> 24);
	FOR_EACH_ROW(to) {
		uint32_t *row = pixels + y * stride;
		int left = width;
		for (; left >= 4 * LANES; left -= 4 * LANES, row += 4 * LANES) {
			blend(row, LANES, channels, alpha);
			blend(row + LANES, LANES, channels, alpha);
			blend(row + 2 * LANES, LANES, channels, alpha);
			blend(row + 3 * LANES, LANES, channels, alpha);
		}
		FOR_EACH_VECTOR(left, blend(row + i, count, channels, alpha));
	}
}

/* Downwards, since a glyph is a vector or two wide. */
INLINE void fill_mask_column(const struct surface *to, int offset, int count, uint32_t color,
                             const uint8_t *mask, size_t stride_bytes, bool opaque) {
	uint32_t *pixels = to->pixels + offset;
	FOR_EACH_ROW(to) {
		u32v coverage = load_bytes(mask + y * stride_bytes + offset);
		blend(pixels + y * stride, count, split_color(color),
		      scale_coverage(coverage, color >> 24, opaque));
	}
}

static TARGET void fill_mask(const struct surface *to, uint32_t color, const uint8_t *mask,
                             size_t stride_bytes) {
	const struct surface copy = *to;
	if (color >> 24 == 255) {
		FOR_EACH_VECTOR(box_width(copy.area),
		                fill_mask_column(&copy, i, count, color, mask, stride_bytes, true));
	} else {
		FOR_EACH_VECTOR(box_width(copy.area),
		                fill_mask_column(&copy, i, count, color, mask, stride_bytes, false));
	}
}

INLINE u32v take_cells(uint32_t *cells, int count, u32v *carry, bool even_odd) {
	u32v own = running_sum(load(cells, count));
	store(cells, splat(0), count);
	u32v coverage = absolute((i32v)(own + *carry)) >> 8;
	*carry += spread_last(own);
	return even_odd ? minimum(coverage & 511, ~coverage & 511) : minimum(coverage, splat(255));
}

INLINE void fill_cells_loop(const struct surface *to, uint32_t color, struct cell_rows rows,
                            bool even_odd, bool opaque) {
	int width = box_width(to->area);
	uint32_t *pixels = to->pixels;
	struct channels channels = split_color(color);
	FOR_EACH_ROW(to) {
		uint32_t *cells = rows.cells + y * rows.stride_cells, *row = pixels + y * stride;
		/* Each row is in another page, where the processor's own prefetching starts afresh. */
		const uint32_t *ahead = pixels + MIN(y + 2, height - 1) * stride;
		u32v carry = splat(rows.sums[y]);
		FOR_EACH_VECTOR(width, {
			__builtin_prefetch(ahead + i);
			u32v coverage = take_cells(cells + i, count, &carry, even_odd);
			blend(row + i, count, channels, scale_coverage(coverage, color >> 24, opaque));
		});
		rows.sums[y] = carry[0];
	}
}

static TARGET void fill_cells(const struct surface *to, uint32_t color,
                              const struct cell_rows *rows) {
	if (color >> 24 != 255) {
		fill_cells_loop(to, color, *rows, rows->even_odd, false);
	} else if (rows->even_odd) {
		fill_cells_loop(to, color, *rows, true, true);
	} else {
		fill_cells_loop(to, color, *rows, false, true);
	}
}

static TARGET void mask_cells(uint8_t *mask, int width, const struct cell_rows *row) {
	uint32_t *cells = row->cells;
	bool even_odd = row->even_odd;
	u32v carry = splat(*row->sums);
	FOR_EACH_VECTOR(width,
	                store_mask(mask + i, take_cells(cells + i, count, &carry, even_odd), count));
	*row->sums = carry[0];
}

/* For a circle, most of the distance's terms are 0. */
INLINE u32v rounded_alpha(const struct rounded *shape, f32v x, f32v y, float full, bool circle) {
	f32v zero = {0}, distance;
	if (circle) {
		f32v dx = x - shape->left, dy = y - shape->top;
		distance = float_sqrt(dx * dx + dy * dy);
	} else {
		f32v beyond_x = float_max(shape->left - x, x - shape->right);
		f32v beyond_y = float_max(shape->top - y, y - shape->bottom);
		f32v dx = float_max(beyond_x, zero), dy = float_max(beyond_y, zero);
		distance = float_sqrt(dx * dx + dy * dy) + float_min(float_max(beyond_x, beyond_y), zero);
	}
	f32v coverage = float_min(float_max((shape->reach - distance) * shape->gain, zero), zero + 1);
	if (shape->squared) {
		coverage *= coverage;
	}
	return (u32v) __builtin_convertvector(coverage * full + 0.5f, i32v);
}

/* Downwards, since these areas are seldom wide, and half of the distance then stays the same. */
INLINE void fill_rounded_column(const struct surface *to, int offset, int count, uint32_t color,
                                struct rounded shape, bool circle) {
	uint32_t *pixels = to->pixels + offset;
	f32v columns = columns_from(to->area.x0 + offset), row = splat_float(to->area.y0);
	FOR_EACH_ROW(to) {
		u16v alpha = both_halves(rounded_alpha(&shape, columns, row, color >> 24, circle));
		blend(pixels + y * stride, count, split_color(color), alpha);
		row += 1;
	}
}

static TARGET void fill_rounded(const struct surface *to, uint32_t color,
                                const struct rounded *shape) {
	const struct surface copy = *to;
	if (shape->left == shape->right && shape->top == shape->bottom) {
		FOR_EACH_VECTOR(box_width(copy.area),
		                fill_rounded_column(&copy, i, count, color, *shape, true));
	} else {
		FOR_EACH_VECTOR(box_width(copy.area),
		                fill_rounded_column(&copy, i, count, color, *shape, false));
	}
}

static TARGET void mask_rounded(uint8_t *mask, int width, int x, int y,
                                const struct rounded *shape) {
	const struct rounded copy = *shape;
	FOR_EACH_VECTOR(
		width,
		store_mask(mask + i, rounded_alpha(&copy, columns_from(x + i), splat_float(y), 255, false),
	               count));
}

static TARGET void copy_row(uint32_t *to, int width, const uint32_t *source) {
	FOR_EACH_VECTOR(width, store(to + i, load(source + i, count), count));
}

INLINE void blend_premultiplied(uint32_t *to, int count, const uint32_t *from, u16v weight) {
	u32v source = load(from, count);
	u16v alpha = div255_halves(both_halves(source >> 24) * weight);
	store(to, mix(load(to, count), split(source), weight, alpha), count);
}

static TARGET void composite(uint32_t *to, int width, const uint32_t *source, const uint8_t *mask,
                             uint32_t alpha) {
	if (mask) {
		FOR_EACH_VECTOR(width,
		                blend_premultiplied(to + i, count, source + i,
		                                    scale_coverage(load_bytes(mask + i), alpha, false)));
	} else {
		FOR_EACH_VECTOR(width, blend_premultiplied(to + i, count, source + i, splat_half(alpha)));
	}
}

#define VECTOR_KERNELS(set_name)                                                              \
	{                                                                                         \
		.name = (set_name), .fill = fill, .fill_mask = fill_mask, .fill_cells = fill_cells,   \
		.fill_rounded = fill_rounded, .mask_cells = mask_cells, .mask_rounded = mask_rounded, \
		.gradient = gradient, .copy = copy_row, .composite = composite,                       \
	}
