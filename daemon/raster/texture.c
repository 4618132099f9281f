#include "raster/texture.h"

#include <stdlib.h>

/* The limits of `fits_lanes`: a side of a screen or a bitmap, and the distance from a bitmap. */
#define MAX_SIDE (16384 + 32) /* A kernel may sample two vectors past the side of the screen. */
#define MAX_REACH ((int64_t)1 << 19 << TEXEL_BITS)

/* Halves go away from 0. */
static int64_t to_fixed(double value, double limit) {
	double scaled = (value > -limit ? MIN(value, limit) : -limit) * TEXEL_ONE;
	return (int64_t)(scaled + copysign(0.5, scaled));
}

/* Moves the start of a repeating axis by whole bitmaps, so that no position is negative. */
static inline bool fit_axis(int64_t *start, int64_t across, int64_t down, int size, bool repeat) {
	int64_t before = -(MIN(across, 0) + MIN(down, 0)) * MAX_SIDE, period = size * TEXEL_ONE;
	if (size > MAX_SIDE || (llabs(across) + llabs(down)) * MAX_SIDE > MAX_REACH) {
		return false;
	}
	if (!repeat) {
		return llabs(*start) <= MAX_REACH;
	}
	int64_t past = (*start - before) % period;
	*start = before + (past < 0 ? past + period : past);
	return true;
}

/*
 * `m` goes from the screen to the bitmap. This is inlined, so that the compiler can work out most
 * of it for a bitmap that is only moved.
 */
static inline __attribute__((always_inline)) void place(struct texture_shader *shader,
                                                        const struct texture *texture,
                                                        struct matrix m, bool is_moved) {
	struct point start = matrix_apply(m, (struct point){0.5, 0.5});
	/* Bilinear weights count from the centres of texels, and are rounded to the nearest. */
	double to_centers = texture->nearest ? 0 : 0.5;
	int64_t half_weight = texture->nearest ? 0 : TEXEL_ONE >> 9;
	int64_t u0 = to_fixed(start.x - to_centers, 0x1p36) + half_weight;
	int64_t v0 = to_fixed(start.y - to_centers, 0x1p36) + half_weight;
	int64_t ux = to_fixed(m.a, 0x1p20), vx = to_fixed(m.b, 0x1p20);
	int64_t uy = to_fixed(m.c, 0x1p20), vy = to_fixed(m.d, 0x1p20);
	shader->one_to_one = is_moved && (texture->nearest || texel_weight(u0 | v0) == 0);
	shader->bilinear = !texture->nearest && !shader->one_to_one;
	shader->left = -(u0 >> TEXEL_BITS);
	shader->top = -(v0 >> TEXEL_BITS);
	shader->fits_lanes = fit_axis(&u0, ux, uy, texture->bitmap->width, texture->repeat) &&
	                     fit_axis(&v0, vx, vy, texture->bitmap->height, texture->repeat);
	shader->u0 = u0;
	shader->ux = ux;
	shader->uy = uy;
	shader->v0 = v0;
	shader->vx = vx;
	shader->vy = vy;
}

void texture_init(struct shader *base, const struct texture *texture, double opacity) {
	struct texture_shader *shader = (struct texture_shader *)base;
	struct bitmap *bitmap = texture->bitmap;
	const struct matrix *to_screen = &texture->to_screen;
	bool has_texels = bitmap->width && bitmap->height;
	struct matrix inverse;
	if (has_texels && matrix_is_translation(*to_screen)) {
		place(shader, texture, matrix_translation(-to_screen->e, -to_screen->f), true);
	} else if (has_texels && matrix_invert(*to_screen, &inverse)) {
		place(shader, texture, inverse, false);
	} else {
		shader_init_solid(base, 0, 0);
		return;
	}
	uint32_t alpha = (uint32_t)(opacity * 255 + 0.5);
	*base = (struct shader){PAINT_BITMAP, sizeof *shader, alpha << 24, bitmap->opaque};
	shader->bitmap = bitmap_ref(bitmap);
	shader->revision = bitmap->revision;
	shader->repeat = texture->repeat;
}

void texture_finish(const struct shader *base) {
	bitmap_unref(((const struct texture_shader *)base)->bitmap);
}
