#pragma once

/*
 * Sampling a bitmap whose rows lie along the screen's. Every row then takes the same columns, so
 * those are planned once. Each row of the bitmap is resampled across just once too, however many
 * rows of the screen are then mixed from it.
 */

#include "raster/kernels/vector_texture.h"

#define UPRIGHT_VECTORS (512 / LANES)

/* How a vector comes by its texels. The first that will do is the quickest. */
enum fetch {
	FETCH_LOAD,      /* They are side by side. */
	FETCH_QUADS,     /* Those of each quad are among four that are. */
	FETCH_NEIGHBORS, /* All are among 2 * LANES that are. */
	FETCH_GATHER,    /* They meet a side of the bitmap, or lie far apart. */
};

struct column_plan {
	int count;
	uint8_t fetches[UPRIGHT_VECTORS];
	uint8_t run_ends[UPRIGHT_VECTORS];         /* The next vector that fetches in another way. */
	int firsts[UPRIGHT_VECTORS][VECTOR_QUADS]; /* The first column of each quad. */
	/* The left texels, counted from those firsts or, for FETCH_GATHER, from the row's start. */
	u32v left[UPRIGHT_VECTORS], right[UPRIGHT_VECTORS];
	u16v weights[UPRIGHT_VECTORS];
};

INLINE enum fetch choose_fetch(const struct texture_lanes *lanes, int first) {
	int64_t step = lanes->shader.ux;
	enum fetch fetch = step == TEXEL_ONE                     ? FETCH_LOAD
	                   : step < TEXEL_ONE && HAS_QUAD_LOOKUP ? FETCH_QUADS
	                                                         : FETCH_NEIGHBORS;
	int reach = fetch == FETCH_NEIGHBORS ? 2 * LANES + 1 : LANES + lanes->shader.bilinear;
	return step > 0 && step <= 2 * TEXEL_ONE && first >= 0 && first + reach <= lanes->width
	           ? fetch
	           : FETCH_GATHER;
}

INLINE void plan_columns(struct column_plan *plan, const struct texture_lanes *lanes, int x,
                         int width) {
	const struct texture_shader *shader = &lanes->shader;
	struct split_position at =
		position_step(position_at(shader->u0 + x * shader->ux), (u32v)lane_numbers(), shader->ux);
	plan->count = count_vectors(width);
	for (int i = 0; i < plan->count; i++, at = position_step(at, splat(LANES), shader->ux)) {
		i32v u = position_join(at);
		struct pair columns = confine_columns(lanes, u >> 8);
		enum fetch fetch = choose_fetch(lanes, shader->repeat ? (int)columns.first[0] : u[0] >> 8);
		plan->fetches[i] = fetch;
		for (int quad = 0; quad < VECTOR_QUADS; quad++) {
			plan->firsts[i][quad] = columns.first[quad * QUAD_COLUMNS];
		}
		plan->left[i] = columns.first - (fetch == FETCH_GATHER  ? splat(0)
		                                 : fetch == FETCH_QUADS ? spread(columns.first, 0)
		                                                        : splat(columns.first[0]));
		plan->right[i] = columns.second;
		plan->weights[i] = weight_of(u);
	}
	for (int i = plan->count - 1, end = plan->count; i >= 0; i--) {
		end = i + 1 < end && plan->fetches[i] != plan->fetches[i + 1] ? i + 1 : end;
		plan->run_ends[i] = end;
	}
}

/* The left and the right texels of vector `i`. Unless `is_bilinear`, only the left are read. */
INLINE struct pair fetch_planned(const struct column_plan *plan, int i, enum fetch fetch,
                                 const uint32_t *row, bool is_bilinear) {
	const uint32_t *first = row + plan->firsts[i][0];
	if (fetch == FETCH_QUADS) {
		const uint32_t *left[VECTOR_QUADS], *right[VECTOR_QUADS];
#pragma GCC unroll 4
		for (int quad = 0; quad < VECTOR_QUADS; quad++) {
			left[quad] = row + plan->firsts[i][quad];
			right[quad] = left[quad] + is_bilinear;
		}
		return (struct pair){quad_lookup(load_quads(left), plan->left[i]),
		                     quad_lookup(load_quads(right), plan->left[i])};
	}
	if (fetch == FETCH_LOAD) {
		return (struct pair){load(first, LANES), load(first + is_bilinear, LANES)};
	}
	return fetch == FETCH_NEIGHBORS
	           ? gather_neighbors(first, plan->left[i])
	           : (struct pair){gather(row, plan->left[i]), gather(row, plan->right[i])};
}

INLINE const uint32_t *texture_row(const struct texture_lanes *lanes, int64_t y) {
	return lanes->texels +
	       (size_t)texture_confine(y, lanes->height, lanes->shader.repeat) * lanes->stride;
}

/* Where a row of the screen lies in the bitmap, within its first repeat. */
INLINE int64_t row_position(const struct texture_lanes *lanes, int y) {
	const struct texture_shader *shader = &lanes->shader;
	int64_t v = shader->v0 + y * shader->vy, period = lanes->height * TEXEL_ONE;
	return shader->repeat ? v % period : v;
}

INLINE void sample_nearest_rows(struct surface to, const struct texture_lanes *lanes,
                                const struct column_plan *plan) {
	int width = box_width(to.area);
	int64_t v = row_position(lanes, to.area.y0);
	for (int y = to.area.y0; y < to.area.y1; y++, v += lanes->shader.vy) {
		const uint32_t *row = texture_row(lanes, v >> TEXEL_BITS);
		FOR_EACH_VECTOR(
			width, store(to.pixels + i,
		                 fetch_planned(plan, i / LANES, plan->fetches[i / LANES], row, false).first,
		                 count));
		to.pixels += to.stride_pixels;
	}
}

INLINE struct channels resample_vector(const struct column_plan *plan, int i, enum fetch fetch,
                                       const uint32_t *row, size_t stride) {
	read_ahead(row + plan->firsts[i][0], 2 * stride);
	return interpolate_across(fetch_planned(plan, i, fetch, row, true), plan->weights[i]);
}

/* Only vectors near the bitmap's sides differ in how they fetch, so the usual ways get loops of
 * their own. */
static TARGET void resample_row(struct channels *restrict out, const struct column_plan *plan,
                                const uint32_t *row, size_t stride) {
	for (int i = 0; i < plan->count;) {
		int end = plan->run_ends[i];
		if (plan->fetches[i] == FETCH_QUADS) {
			IN_GROUPS(i, end, 1, resample_vector(plan, i, FETCH_QUADS, row, stride),
			          out[i] = result);
		} else if (plan->fetches[i] == FETCH_LOAD) {
			IN_GROUPS(i, end, 1, resample_vector(plan, i, FETCH_LOAD, row, stride),
			          out[i] = result);
		}
		for (; i < end; i++) {
			out[i] = resample_vector(plan, i, plan->fetches[i], row, stride);
		}
	}
}

INLINE void sample_bilinear_rows(struct surface to, const struct texture_lanes *lanes,
                                 const struct column_plan *plan) {
	/* A row of the bitmap is kept in the slot that its lowest bit names. */
	struct channels slots[2][UPRIGHT_VECTORS];
	int64_t kept[2] = {INT64_MIN, INT64_MIN}, v = row_position(lanes, to.area.y0);
	int width = box_width(to.area);
	for (int y = to.area.y0; y < to.area.y1; y++, v += lanes->shader.vy) {
		int64_t top = v >> TEXEL_BITS;
		for (int64_t row = top; row <= top + 1; row++) {
			if (kept[row & 1] != row) {
				kept[row & 1] = row;
				resample_row(slots[row & 1], plan, texture_row(lanes, row), lanes->stride);
			}
		}
		const struct channels *upper = slots[top & 1], *lower = slots[~top & 1];
		u16v down = splat_half(texel_weight(v));
		int i = 0;
		IN_GROUPS(i, width / LANES, 1, join(interpolate_channels(upper[i], lower[i], down)),
		          store(to.pixels + i * LANES, result, LANES));
		if (width % LANES) {
			store(to.pixels + i * LANES, join(interpolate_channels(upper[i], lower[i], down)),
			      width % LANES);
		}
		to.pixels += to.stride_pixels;
	}
}

static TARGET void sample_upright(const struct surface *to, const struct texture_shader *shader) {
	const struct texture_lanes lanes = texture_load(shader);
	for (int x = to->area.x0; x < to->area.x1; x += UPRIGHT_VECTORS * LANES) {
		struct surface part = surface_window(
			to, (struct box){x, to->area.y0, x + UPRIGHT_VECTORS * LANES, to->area.y1});
		struct column_plan plan;
		plan_columns(&plan, &lanes, x, box_width(part.area));
		if (shader->bilinear) {
			sample_bilinear_rows(part, &lanes, &plan);
		} else {
			sample_nearest_rows(part, &lanes, &plan);
		}
	}
}
