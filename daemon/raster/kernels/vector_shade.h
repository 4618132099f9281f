#pragma once

/* The colours of a gradient or a texture, and blending any paint into quads. */

#include "raster/kernels/vector_gradient.h"
#include "raster/kernels/vector_upright.h"

static TARGET void sample(const struct surface *to, const struct shader *shader) {
	const struct texture_shader *texture = (const struct texture_shader *)shader;
	if (shader->type != PAINT_BITMAP) {
		sample_gradient(to, (const struct gradient_shader *)shader);
	} else if (texture_is_upright(texture)) {
		sample_upright(to, texture);
	} else {
		sample_turned(to, texture);
	}
}

/* Fills the last vector with copies of the last quad, which all load and store the same pixels. */
INLINE void pad_quads(struct quads *quads) {
	int count = quads->count;
	store(quads->places + count, splat(quads->places[count - 1]), LANES);
	store(quads->coverages + count, splat(quads->coverages[count - 1]), LANES);
}

struct quad_pixels {
	uint32_t *each[VECTOR_QUADS];
};

INLINE struct quad_pixels find_pixels(const struct surface *to, const uint32_t *places) {
	struct quad_pixels pixels;
#pragma GCC unroll 4
	for (int i = 0; i < VECTOR_QUADS; i++) {
		pixels.each[i] = to->pixels + (places[i] >> 16) * to->stride_pixels + (places[i] & 0xffff);
	}
	return pixels;
}

struct blended_quads {
	struct quad_pixels pixels;
	u32v colors;
};

/* `colors` are premultiplied. Without them it blends `color`, and with them that gives the alpha.
 */
INLINE struct blended_quads blend_vector(const struct surface *to, const struct quads *quads,
                                         int quad, const uint32_t *colors, uint32_t color,
                                         bool opaque) {
	struct quad_pixels pixels = find_pixels(to, quads->places + quad);
	u32v below = load_quads((const uint32_t *const *)pixels.each);
	u16v weight =
		scale_coverage(load_bytes((const uint8_t *)(quads->coverages + quad)), color >> 24, opaque);
	return (struct blended_quads){
		pixels, colors ? blend_weighted(below, load(colors + quad * QUAD_COLUMNS, LANES), weight)
					   : mix(below, split_color(color), weight, weight)};
}

INLINE void blend_quads(struct surface to, const struct quads *quads, const uint32_t *colors,
                        uint32_t color, bool opaque) {
	int quad = 0, count = quads->count;
	IN_GROUPS(quad, count, VECTOR_QUADS, blend_vector(&to, quads, quad, colors, color, opaque),
	          store_quads(result.pixels.each, result.colors));
}

static TARGET void shade_quads(const struct surface *to, const struct shader *shader,
                               struct quads *quads) {
	pad_quads(quads);
	if (shader->type == PAINT_SOLID) {
		blend_quads(*to, quads, NULL, shader->color, false);
		return;
	}
	_Alignas(u32v) uint32_t colors[MAX_QUADS * QUAD_COLUMNS];
	if (shader->type == PAINT_BITMAP) {
		sample_texture_quads(colors, (const struct texture_shader *)shader, to->area, quads);
	} else {
		sample_gradient_quads(colors, (const struct gradient_shader *)shader, to->area, quads);
	}
	if (shader->color >> 24 == 255) {
		blend_quads(*to, quads, colors, shader->color, true);
	} else {
		blend_quads(*to, quads, colors, shader->color, false);
	}
}
