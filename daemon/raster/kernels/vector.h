#pragma once

/*
 * The kernels, written once for every vector width. Each does what its namesake in scalar.c does,
 * with the same floating-point operations in the same order. Loops take their choices as
 * arguments and are inlined once for each, so that no choice is made for each pixel.
 */

#include "raster/kernels/vector_cells.h"
#include "raster/kernels/vector_shade.h"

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
		int head = columns_to_alignment(row, width), left = width - head;
		if (head) {
			blend(row, head, channels, alpha);
			row += head;
		}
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
                             struct mask mask, bool opaque) {
	uint32_t *pixels = to->pixels + offset;
	FOR_EACH_ROW(to) {
		u32v coverage = load_bytes(mask.bytes + y * mask.stride_bytes + offset);
		blend(pixels + y * stride, count, split_color(color),
		      scale_coverage(coverage, color >> 24, opaque));
	}
}

static TARGET void fill_mask(const struct surface *to, uint32_t color, struct mask mask) {
	const struct surface copy = *to;
	if (color >> 24 == 255) {
		FOR_EACH_VECTOR(box_width(copy.area), fill_mask_column(&copy, i, count, color, mask, true));
	} else {
		FOR_EACH_VECTOR(box_width(copy.area),
		                fill_mask_column(&copy, i, count, color, mask, false));
	}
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
	f32v coverage = float_clamp((shape->reach - distance) * shape->gain, zero, zero + 1);
	if (shape->squared) {
		coverage *= coverage;
	}
	return (u32v)to_int(coverage * full + 0.5f);
}

/* Downwards, since these areas are seldom wide, and half of the distance then stays the same. */
INLINE void fill_rounded_column(const struct surface *to, int offset, int count, uint32_t color,
                                struct rounded shape, bool circle) {
	uint32_t *pixels = to->pixels + offset;
	f32v columns = count_from(to->area.x0 + offset), row = splat_float(to->area.y0);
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

/* A row's last vector runs on into the next row, which then overwrites that part. */
static TARGET void mask_rounded(uint8_t *mask, struct box box, const struct rounded *shape) {
	const struct rounded copy = *shape;
	for (int y = box.y0; y < box.y1; y++, mask += box_width(box)) {
		for (int i = 0; i < box_width(box); i += LANES) {
			store_bytes(mask + i,
			            rounded_alpha(&copy, count_from(box.x0 + i), splat_float(y), 255, false));
		}
	}
}

static TARGET void copy_row(uint32_t *to, int width, const uint32_t *source) {
	int head = columns_to_alignment(to, width);
	if (head) {
		store(to, load(source, head), head);
	}
	FOR_EACH_VECTOR(width - head, store(to + head + i, load(source + head + i, count), count));
}

INLINE void blit_vector(uint32_t *to, const uint32_t *from, int count, enum blend_mode mode,
                        uint32_t alpha) {
	u32v color = load(from, count);
	if (mode != BLEND_REPLACE) {
		color = mode == BLEND_OVER ? blend_over(load(to, count), color)
		                           : blend_weighted(load(to, count), color, splat_half(alpha));
	}
	store(to, color, count);
}

INLINE void blit_rows(struct surface to, struct surface from, enum blend_mode mode,
                      uint32_t alpha) {
	int width = box_width(to.area);
	FOR_EACH_ROW(&to) {
		uint32_t *row = to.pixels + y * stride;
		const uint32_t *source = from.pixels + y * from.stride_pixels;
		FOR_EACH_VECTOR(width, blit_vector(row + i, source + i, count, mode, alpha));
	}
}

static TARGET void blit(const struct surface *to, const struct surface *from, uint32_t alpha,
                        bool opaque) {
	if (alpha < 255) {
		blit_rows(*to, *from, BLEND_WEIGHTED, alpha);
	} else if (opaque) {
		blit_rows(*to, *from, BLEND_REPLACE, 255);
	} else {
		blit_rows(*to, *from, BLEND_OVER, 255);
	}
}

INLINE void fade_vector(uint32_t *to, const uint32_t *a, const uint32_t *b, int count, u16v share) {
	read_ahead(a);
	read_ahead(b);
	store(to, join(interpolate_channels(split(load(a, count)), split(load(b, count)), share)),
	      count);
}

static TARGET void cross_fade(const struct surface *to, const struct surface *a,
                              const struct surface *b, uint32_t weight) {
	int width = box_width(to->area);
	u16v share = splat_half(weight);
	FOR_EACH_ROW(to) {
		uint32_t *row = to->pixels + y * stride;
		const uint32_t *first = a->pixels + y * a->stride_pixels,
					   *second = b->pixels + y * b->stride_pixels;
		FOR_EACH_VECTOR(width, fade_vector(row + i, first + i, second + i, count, share));
	}
}

#define VECTOR_KERNELS(set_name)                                                                \
	{                                                                                           \
		.name = (set_name), .fill = fill, .fill_mask = fill_mask, .fill_rounded = fill_rounded, \
		.shade = shade, .shade_quads = shade_quads, .mask_rounded = mask_rounded,               \
		.add_edges = add_edges, .sweep = sweep, .blit = blit, .cross_fade = cross_fade,         \
		.copy = copy_row,                                                                       \
	}
