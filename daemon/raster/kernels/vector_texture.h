#pragma once

/* Sampling a bitmap under any transform, and in quads. vector_upright.h has the usual boxes. */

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

INLINE struct split_position position_at(int64_t position) {
	return (struct split_position){splat(position >> 16), splat(position & 0xffff)};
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

INLINE struct pair confine_columns(const struct texture_lanes *lanes, i32v columns) {
	return confine(columns, lanes->width, lanes->inverse_width, lanes->shader.repeat);
}

/* Gives the index of each row's first texel. */
INLINE struct pair confine_rows(const struct texture_lanes *lanes, i32v rows) {
	struct pair y = confine(rows, lanes->height, lanes->inverse_height, lanes->shader.repeat);
	return (struct pair){y.first * lanes->stride, y.second * lanes->stride};
}

INLINE u16v weight_of(i32v position) {
	return both_halves((u32v)position & 255);
}

/* `texels` are the left and the right ones. */
INLINE struct channels interpolate_across(struct pair texels, u16v weight) {
	return interpolate_channels(split(texels.first), split(texels.second), weight);
}

INLINE u32v bilinear(struct pair upper, struct pair lower, u16v across, u16v down) {
	return join(interpolate_channels(interpolate_across(upper, across),
	                                 interpolate_across(lower, across), down));
}

INLINE struct pair gather_pair(const uint32_t *texels, u32v rows, struct pair columns) {
	return (struct pair){gather(texels, rows + columns.first),
	                     gather(texels, rows + columns.second)};
}

/* Samples any texels, under any transform. */
INLINE u32v texture_color(const struct texture_lanes *lanes, struct texture_cursor at,
                          bool is_bilinear) {
	i32v u = position_join(at.u), v = position_join(at.v);
	struct pair columns = confine_columns(lanes, u >> 8), rows = confine_rows(lanes, v >> 8);
	if (!is_bilinear) {
		return gather(lanes->texels, rows.first + columns.first);
	}
	return bilinear(gather_pair(lanes->texels, rows.first, columns),
	                gather_pair(lanes->texels, rows.second, columns), weight_of(u), weight_of(v));
}

INLINE void sample_turned_rows(struct surface to, const struct texture_shader *shader,
                               bool is_bilinear) {
	const struct texture_lanes lanes = texture_load(shader);
	int width = box_width(to.area);
	for (int y = to.area.y0; y < to.area.y1; y++, to.pixels += to.stride_pixels) {
		struct texture_cursor at = {
			position_at(shader->u0 + to.area.x0 * shader->ux + y * shader->uy),
			position_at(shader->v0 + to.area.x0 * shader->vx + y * shader->vy)};
		at = texture_step(&lanes.shader, at, (u32v)lane_numbers());
		for (int x = 0; x < width; x += LANES) {
			store(to.pixels + x, texture_color(&lanes, at, is_bilinear), width - x);
			at = texture_step(&lanes.shader, at, splat(LANES));
		}
	}
}

static TARGET void sample_turned(const struct surface *to, const struct texture_shader *shader) {
	if (shader->bilinear) {
		sample_turned_rows(*to, shader, true);
	} else {
		sample_turned_rows(*to, shader, false);
	}
}

/* LANES quads, which start at `starts`, in the order of load_places. */
INLINE void sample_any_quads(uint32_t *colors, const struct texture_lanes *lanes,
                             struct texture_cursor starts, bool is_bilinear) {
#pragma GCC unroll 4
	for (int i = 0; i < QUAD_COLUMNS; i++) {
		struct texture_cursor at = {{spread(starts.u.high, i), spread(starts.u.low, i)},
		                            {spread(starts.v.high, i), spread(starts.v.low, i)}};
		at = texture_step(&lanes->shader, at, (u32v)lane_numbers() % QUAD_COLUMNS);
		store(colors + i * LANES, texture_color(lanes, at, is_bilinear), LANES);
	}
}

INLINE void sample_turned_quads(uint32_t *colors, const struct texture_shader *shader,
                                struct box area, const struct quads *quads, bool is_bilinear) {
	const struct texture_lanes lanes = texture_load(shader);
	for (int first = 0, count = quads->count; first < count; first += LANES) {
		struct pair places = load_places(quads, first, area);
		struct texture_cursor starts = {
			position_step(position_at(lanes.shader.u0), places.second, lanes.shader.uy),
			position_step(position_at(lanes.shader.v0), places.second, lanes.shader.vy)};
		sample_any_quads(colors + first * QUAD_COLUMNS, &lanes,
		                 texture_step(&lanes.shader, starts, places.first), is_bilinear);
	}
}

/* The texels of vector `i` of LANES quads, and those on their right. */
INLINE struct pair load_texel_quads(const uint32_t *texels, u32v index, int i, bool is_bilinear) {
	const uint32_t *left[VECTOR_QUADS], *right[VECTOR_QUADS];
#pragma GCC unroll 4
	for (int quad = 0; quad < VECTOR_QUADS; quad++) {
		left[quad] = texels + index[quad * QUAD_COLUMNS + i];
		right[quad] = left[quad] + is_bilinear;
	}
	return (struct pair){load_quads(left), load_quads(right)};
}

/* A bitmap that is only moved has a quad's texels side by side, unless the quad meets its side. */
INLINE void sample_shifted_quads(uint32_t *colors, const struct texture_shader *shader,
                                 struct box area, const struct quads *quads, bool is_bilinear) {
	const struct texture_lanes lanes = texture_load(shader);
	u16v across = splat_half(texel_weight(shader->u0)), down = splat_half(texel_weight(shader->v0));
	area.x0 += (int)(shader->u0 >> TEXEL_BITS);
	area.y0 += (int)(shader->v0 >> TEXEL_BITS);
	f32v room = splat_float(lanes.width - QUAD_COLUMNS - is_bilinear);
	for (int first = 0, count = quads->count; first < count; first += LANES) {
		struct pair places = load_places(quads, first, area);
		struct pair rows = confine_rows(&lanes, (i32v)places.second);
		u32v start =
			lanes.shader.repeat ? confine_columns(&lanes, (i32v)places.first).first : places.first;
		bool meets_side = less_bits(room, to_float((i32v)(start & INT32_MAX)));
#pragma GCC unroll 4
		for (int i = 0; i < QUAD_COLUMNS; i++, colors += LANES) {
			struct pair upper, lower;
			if (meets_side) {
				struct pair columns =
					confine_columns(&lanes, (i32v)spread(start, i) + lane_numbers() % QUAD_COLUMNS);
				upper = gather_pair(lanes.texels, spread(rows.first, i), columns);
				lower = gather_pair(lanes.texels, spread(rows.second, i), columns);
			} else {
				upper = load_texel_quads(lanes.texels, rows.first + start, i, is_bilinear);
				lower = load_texel_quads(lanes.texels, rows.second + start, i, is_bilinear);
			}
			store(colors, is_bilinear ? bilinear(upper, lower, across, down) : upper.first, LANES);
		}
	}
}

static TARGET void sample_texture_quads(uint32_t *colors, const struct texture_shader *shader,
                                        struct box area, const struct quads *quads) {
	bool is_shifted =
		texture_is_upright(shader) && shader->ux == TEXEL_ONE && shader->vy == TEXEL_ONE;
	if (is_shifted && shader->bilinear) {
		sample_shifted_quads(colors, shader, area, quads, true);
	} else if (is_shifted) {
		sample_shifted_quads(colors, shader, area, quads, false);
	} else if (shader->bilinear) {
		sample_turned_quads(colors, shader, area, quads, true);
	} else {
		sample_turned_quads(colors, shader, area, quads, false);
	}
}
