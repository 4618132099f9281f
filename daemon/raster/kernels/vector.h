#pragma once

/*
 * The kernels, written once for every vector width. Each does what its namesake in scalar.c does,
 * with the same floating-point operations in the same order. Loops take their choices as
 * arguments and are inlined once for each, so that no choice is made for each pixel.
 */

#include "raster/kernels/vector_cells.h"
#include "raster/kernels/vector_convert.h"
#include "raster/kernels/vector_shade.h"

#define MAX_GLYPH_COLUMNS 64

static TARGET void fill(const struct surface *surface, uint32_t color) {
	const struct surface to = *surface;
	u16v alpha = splat_half(color >> 24);
	if (color >> 24 == 255) {
		MAP_SURFACE(to, splat(color));
	} else {
		MAP_SURFACE(to, mix(load(row + i, count), split_color(color), alpha, alpha));
	}
}

INLINE u32v mix_masked(u32v below, uint32_t color, const uint8_t *mask, bool opaque) {
	u16v alpha = scale_coverage(load_bytes(mask), color >> 24, opaque);
	return mix(below, split_color(color), alpha, alpha);
}

/* A glyph is padded to whole vectors, and is only a few of them wide, so it goes downwards. */
INLINE void fill_mask_box(struct surface to, uint32_t color, struct mask mask, bool opaque) {
	int columns = box_width(to.area);
	if (columns % LANES || columns > MAX_GLYPH_COLUMNS) {
		MAP_SURFACE(to, mix_masked(load(row + i, count), color,
		                           mask.bytes + y * mask.stride_bytes + i, opaque));
		return;
	}
	for (int x = 0; x < columns; x += LANES) {
		ptrdiff_t y = 0;
		IN_GROUPS(y, box_height(to.area), 1,
		          mix_masked(load(to.pixels + y * to.stride_pixels + x, LANES), color,
		                     mask.bytes + y * mask.stride_bytes + x, opaque),
		          store(to.pixels + y * to.stride_pixels + x, result, LANES));
	}
}

static TARGET void fill_mask(const struct surface *to, uint32_t color, struct mask mask) {
	if (color >> 24 == 255) {
		fill_mask_box(*to, color, mask, true);
	} else {
		fill_mask_box(*to, color, mask, false);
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

INLINE u32v mix_rounded(u32v below, uint32_t color, const struct rounded *shape, f32v x, f32v y,
                        bool circle) {
	u16v alpha = both_halves(rounded_alpha(shape, x, y, color >> 24, circle));
	return mix(below, split_color(color), alpha, alpha);
}

/* Downwards, since these areas are seldom wide, and half of the distance then stays the same. */
INLINE void fill_rounded_column(const struct surface *to, int offset, int count, uint32_t color,
                                struct rounded shape, bool circle) {
	uint32_t *pixels = to->pixels + offset;
	f32v columns = count_from(to->area.x0 + offset);
	int y = 0;
	IN_GROUPS(y, box_height(to->area), 1,
	          mix_rounded(load(pixels + y * to->stride_pixels, count), color, &shape, columns,
	                      to_float((i32v)splat(to->area.y0 + y)), circle),
	          store(pixels + y * to->stride_pixels, result, count));
}

static TARGET void fill_rounded(const struct surface *to, uint32_t color,
                                const struct rounded *shape) {
	const struct surface box = *to;
	if (shape->left == shape->right && shape->top == shape->bottom) {
		FOR_EACH_VECTOR(box_width(box.area),
		                fill_rounded_column(&box, i, count, color, *shape, true));
	} else {
		FOR_EACH_VECTOR(box_width(box.area),
		                fill_rounded_column(&box, i, count, color, *shape, false));
	}
}

/* A row's last vector runs on into the next row, which then overwrites that part. */
static TARGET void mask_rounded(uint8_t *mask, struct box box, const struct rounded *shape) {
	const struct rounded rounded = *shape;
	for (int y = box.y0; y < box.y1; y++, mask += box_width(box)) {
		for (int i = 0; i < box_width(box); i += LANES) {
			store_bytes(mask + i, rounded_alpha(&rounded, count_from(box.x0 + i), splat_float(y),
			                                    255, false));
		}
	}
}

enum blend_mode {
	BLEND_OVER,
	BLEND_WEIGHTED,
	BLEND_MASKED,
	BLEND_MASKED_AND_WEIGHTED,
};

INLINE u32v blit_vector(const struct surface *to, const struct surface *from, struct mask mask,
                        ptrdiff_t x, ptrdiff_t y, int count, enum blend_mode mode, uint32_t alpha) {
	const uint32_t *pixels = to->pixels + y * to->stride_pixels + x;
	read_ahead(pixels, to->stride_pixels);
	u32v below = load(pixels, count),
		 color = load(from->pixels + y * from->stride_pixels + x, count);
	if (mode == BLEND_OVER) {
		return blend_over(below, color);
	}
	if (mode == BLEND_WEIGHTED) {
		return blend_weighted(below, color, splat_half(alpha));
	}
	u32v coverage = load_bytes(mask.bytes + y * mask.stride_bytes + x);
	return blend_weighted(below, color, scale_coverage(coverage, alpha, mode == BLEND_MASKED));
}

INLINE void blit_rows(struct surface to, struct surface from, struct mask mask,
                      enum blend_mode mode, uint32_t alpha) {
	MAP_SURFACE(to, blit_vector(&to, &from, mask, i, y, count, mode, alpha));
}

static TARGET void blit(const struct surface *to, const struct surface *from, uint32_t alpha,
                        struct mask mask, bool opaque) {
	if (mask.bytes && alpha < 255) {
		blit_rows(*to, *from, mask, BLEND_MASKED_AND_WEIGHTED, alpha);
	} else if (mask.bytes) {
		blit_rows(*to, *from, mask, BLEND_MASKED, 255);
	} else if (alpha < 255) {
		blit_rows(*to, *from, mask, BLEND_WEIGHTED, alpha);
	} else if (opaque) {
		copy(to, from->pixels, from->stride_pixels);
	} else {
		blit_rows(*to, *from, mask, BLEND_OVER, 255);
	}
}

INLINE u32v fade_vector(const struct surface *a, const struct surface *b, ptrdiff_t x, ptrdiff_t y,
                        int count, u16v share) {
	const uint32_t *first = a->pixels + y * a->stride_pixels + x,
				   *second = b->pixels + y * b->stride_pixels + x;
	read_ahead(first, a->stride_pixels);
	read_ahead(second, b->stride_pixels);
	return join(interpolate_channels(split(load(first, count)), split(load(second, count)), share));
}

static TARGET void cross_fade(const struct surface *to, const struct surface *a,
                              const struct surface *b, uint32_t weight) {
	const struct surface box = *to, first = *a, second = *b;
	u16v share = splat_half(weight);
	MAP_SURFACE(box, fade_vector(&first, &second, i, y, count, share));
}

#define VECTOR_KERNELS(set_name)                                                                \
	{                                                                                           \
		.name = (set_name), .fill = fill, .fill_mask = fill_mask, .fill_rounded = fill_rounded, \
		.sample = sample, .shade_quads = shade_quads, .mask_rounded = mask_rounded,             \
		.add_edges = add_edges, .sweep = sweep, .blit = blit, .cross_fade = cross_fade,         \
		.shrink_row = shrink_row, .narrow = narrow,                                             \
	}
