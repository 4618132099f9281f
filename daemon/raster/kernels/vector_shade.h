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

/* `colors` are premultiplied. Without them, it blends `color`, of which they take the alpha alone.
 */
INLINE void blend_quads(struct surface to, const struct quads *quads, const uint32_t *colors,
                        uint32_t color, bool opaque) {
	for (int quad = 0, count = quads->count; quad < count; quad += VECTOR_QUADS) {
		uint32_t *pixels[VECTOR_QUADS];
#pragma GCC unroll 4
		for (int i = 0; i < VECTOR_QUADS; i++) {
			uint32_t place = quads->places[quad + i];
			pixels[i] = to.pixels + (place >> 16) * to.stride_pixels + (place & 0xffff);
		}
		u32v below = load_quads((const uint32_t *const *)pixels);
		u16v weight = scale_coverage(load_bytes((const uint8_t *)(quads->coverages + quad)),
		                             color >> 24, opaque);
		store_quads(pixels, colors ? blend_weighted(
										 below, load(colors + quad * QUAD_COLUMNS, LANES), weight)
		                           : mix(below, split_color(color), weight, weight));
	}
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
