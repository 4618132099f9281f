#pragma once

#include "raster/kernels/vector_pixels.h"
#include "raster/texture.h"

/*
 * A position in a bitmap has more bits than a lane, so it is the sum of two: `high` in 256ths of a
 * texel, and `low` in 65536ths of those.
 */
struct split_position {
	u32v high, low;
};

struct texture_cursor {
	struct split_position u, v;
};

INLINE struct split_position position_step(struct split_position position, u32v steps,
                                           int64_t step) {
	return (struct split_position){position.high + steps * (uint32_t)(step >> 16),
	                               position.low + steps * (uint32_t)(step & 0xffff)};
}

INLINE struct split_position position_start(int64_t start, int64_t across, int64_t down, i32v x,
                                            i32v y) {
	struct split_position position = {splat(start >> 16), splat(start & 0xffff)};
	return position_step(position_step(position, (u32v)x, across), (u32v)y, down);
}

/* In 256ths of a texel. */
INLINE i32v position_join(struct split_position position) {
	return (i32v)(position.high + (position.low >> 16));
}

/* What a loop keeps in registers. */
struct texture_lanes {
	struct texture_shader shader;
	const uint32_t *texels;
	int width, height;
	uint32_t stride;
	float inverse_width, inverse_height;
};

INLINE struct texture_lanes texture_load(const struct texture_shader *shader) {
	const struct bitmap *bitmap = shader->bitmap;
	return (struct texture_lanes){*shader,
	                              bitmap_row(bitmap, 0),
	                              bitmap->width,
	                              bitmap->height,
	                              bitmap->stride_bytes / sizeof(uint32_t),
	                              1.0f / bitmap->width,
	                              1.0f / bitmap->height};
}

INLINE struct texture_cursor texture_start(const struct texture_shader *shader, i32v x, i32v y) {
	return (struct texture_cursor){position_start(shader->u0, shader->ux, shader->uy, x, y),
	                               position_start(shader->v0, shader->vx, shader->vy, x, y)};
}

INLINE struct texture_cursor texture_step(const struct texture_shader *shader,
                                          struct texture_cursor cursor, u32v columns) {
	return (struct texture_cursor){position_step(cursor.u, columns, shader->ux),
	                               position_step(cursor.v, columns, shader->vx)};
}

/* The rows or columns that stand for an index and for the one after it. */
INLINE struct pair confine(i32v index, int size, float inverse, bool repeat) {
	i32v last = (i32v)splat(size - 1), zero = {0};
	if (!repeat) {
		return (struct pair){(u32v)minimum(maximum(index, zero), last),
		                     (u32v)minimum(maximum(index + 1, zero), last)};
	}
	/* The remainder has 16 bits at most, so the product needs no more. */
	i32v quotient = to_int((to_float(index) + 0.5f) * inverse);
	i32v remainder = (i32v)((u16v)index - (u16v)quotient * (u16v)splat(size)) & 0xffff;
	return (struct pair){(u32v)remainder, (u32v)((remainder + 1) & (remainder < last))};
}

INLINE struct channels interpolate_channels(struct channels from, struct channels to, u16v weight) {
	return (struct channels){interpolate(from.even, to.even, weight),
	                         interpolate(from.odd, to.odd, weight)};
}

/* Each pair is the left and the right texels. */
INLINE u32v bilinear(struct pair upper, struct pair lower, u16v across, u16v down) {
	return join(interpolate_channels(
		interpolate_channels(split(upper.first), split(lower.first), down),
		interpolate_channels(split(upper.second), split(lower.second), down), across));
}

INLINE u16v weight_of(i32v position) {
	return both_halves((u32v)position & 255);
}

/* Samples any texels, under any transform. */
INLINE u32v texture_color(const struct texture_lanes *lanes, struct texture_cursor at) {
	i32v u = position_join(at.u), v = position_join(at.v);
	struct pair x = confine(u >> 8, lanes->width, lanes->inverse_width, lanes->shader.repeat);
	struct pair y = confine(v >> 8, lanes->height, lanes->inverse_height, lanes->shader.repeat);
	u32v above = y.first * lanes->stride, nearest = gather(lanes->texels, above + x.first);
	if (!lanes->shader.bilinear) {
		return nearest;
	}
	u32v below = y.second * lanes->stride;
	struct pair upper = {nearest, gather(lanes->texels, above + x.second)};
	struct pair lower = {gather(lanes->texels, below + x.first),
	                     gather(lanes->texels, below + x.second)};
	return bilinear(upper, lower, weight_of(u), weight_of(v));
}

/*
 * A row of the screen that runs along a row of the bitmap, as it does unless the picture is turned.
 * Its texels lie close together, and need no gathering.
 */
struct texture_row {
	const uint32_t *upper, *lower;
	int64_t u; /* Of the next pixel. */
	u16v down;
};

INLINE bool texture_is_upright(const struct texture_shader *shader) {
	return shader->vx == 0 && shader->ux > 0 && shader->ux <= 2 * TEXEL_ONE;
}

INLINE struct texture_row texture_row_start(const struct texture_lanes *lanes, int x, int y) {
	const struct texture_shader *shader = &lanes->shader;
	int64_t v = shader->v0 + y * shader->vy;
	int upper = texture_confine(v >> TEXEL_BITS, lanes->height, shader->repeat);
	int lower = shader->repeat ? (upper + 1 < lanes->height ? upper + 1 : 0)
	                           : texture_confine((v >> TEXEL_BITS) + 1, lanes->height, false);
	return (struct texture_row){lanes->texels + (size_t)upper * lanes->stride,
	                            lanes->texels + (size_t)lower * lanes->stride,
	                            shader->u0 + x * shader->ux + y * shader->uy,
	                            splat_half(v >> (TEXEL_BITS - 8) & 255)};
}

/* For a vector that meets a side of the bitmap. */
INLINE u32v row_color_confined(const struct texture_lanes *lanes, const struct texture_row *row,
                               int first, i32v offsets) {
	struct pair x =
		confine(first + (offsets >> 8), lanes->width, lanes->inverse_width, lanes->shader.repeat);
	u32v nearest = gather(row->upper, x.first);
	if (!lanes->shader.bilinear) {
		return nearest;
	}
	return bilinear((struct pair){nearest, gather(row->upper, x.second)},
	                (struct pair){gather(row->lower, x.first), gather(row->lower, x.second)},
	                weight_of(offsets), row->down);
}

/* The next `count` pixels of the row. Unless `scaled`, they are a texel apart. */
INLINE u32v texture_row_color(const struct texture_lanes *lanes, struct texture_row *row, int count,
                              bool scaled) {
	const struct texture_shader *shader = &lanes->shader;
	int first = (int)(row->u >> TEXEL_BITS);
	if (shader->repeat && first >= lanes->width) {
		row->u -= first / lanes->width * lanes->width * TEXEL_ONE;
		first %= lanes->width;
	}
	uint32_t part = row->u & (TEXEL_ONE - 1), step = scaled ? shader->ux : TEXEL_ONE;
	i32v offsets = (i32v)(part + (u32v)lane_numbers() * step) >> (TEXEL_BITS - 8);
	row->u += count * step;
	if (first < 0 || first + (scaled ? 2 * LANES + 1 : count + shader->bilinear) > lanes->width) {
		return row_color_confined(lanes, row, first, offsets);
	}
	const uint32_t *upper = row->upper + first, *lower = row->lower + first;
	if (scaled) {
		read_ahead(lower);
		u32v index = (u32v)offsets >> 8;
		return shader->bilinear
		           ? bilinear(gather_neighbors(upper, index), gather_neighbors(lower, index),
		                      weight_of(offsets), row->down)
		           : gather_neighbors(upper, index).first;
	}
	if (!shader->bilinear) {
		return load(upper, count);
	}
	return bilinear((struct pair){load(upper, count), load(upper + 1, count)},
	                (struct pair){load(lower, count), load(lower + 1, count)},
	                splat_half(part >> (TEXEL_BITS - 8)), row->down);
}
