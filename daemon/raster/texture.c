#include "raster/texture.h"

#include <stdlib.h>
#include <string.h>

/* The limits of `fits_lanes`: a side of a screen or a bitmap, and the distance from a bitmap. */
#define MAX_SIDE 16384
#define MAX_REACH ((int64_t)1 << 19 << TEXEL_BITS)

/* Halves go away from 0. */
static int64_t to_fixed(double value, double limit) {
	double scaled = (value > -limit ? MIN(value, limit) : -limit) * TEXEL_ONE;
	int64_t whole = (int64_t)scaled;
	return whole + (int64_t)(2 * (scaled - (double)whole));
}

/* Moves the start of a repeating axis by whole bitmaps, so that no position is negative. */
static bool fit_axis(int64_t *start, int64_t across, int64_t down, int size, bool repeat) {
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

void texture_init(struct shader *base, const struct texture *texture, double opacity) {
	struct bitmap *bitmap = texture->bitmap;
	struct matrix m;
	if (!bitmap->width || !bitmap->height || !matrix_invert(texture->to_screen, &m)) {
		shader_init_solid(base, 0, 0);
		return;
	}
	struct texture_shader *shader = memset(base, 0, sizeof *shader);
	uint32_t alpha = (uint32_t)(opacity * 255 + 0.5);
	*base = (struct shader){PAINT_BITMAP, sizeof *shader, alpha << 24, bitmap->opaque};
	struct point start = matrix_apply(m, (struct point){0.5, 0.5});
	if (matrix_is_translation(m)) {
		shader->ux = shader->vy = TEXEL_ONE;
	} else {
		shader->ux = to_fixed(m.a, 0x1p20);
		shader->vx = to_fixed(m.b, 0x1p20);
		shader->uy = to_fixed(m.c, 0x1p20);
		shader->vy = to_fixed(m.d, 0x1p20);
	}
	/* Bilinear weights count from the centres of texels, and are rounded to the nearest. */
	double to_centers = texture->nearest ? 0 : 0.5;
	int64_t half_weight = texture->nearest ? 0 : TEXEL_ONE >> 9;
	shader->u0 = to_fixed(start.x - to_centers, 0x1p36) + half_weight;
	shader->v0 = to_fixed(start.y - to_centers, 0x1p36) + half_weight;
	bool on_texels =
		matrix_is_translation(m) && ((shader->u0 | shader->v0) >> (TEXEL_BITS - 8) & 255) == 0;
	shader->bilinear = !texture->nearest && !on_texels;
	shader->bitmap = bitmap_ref(bitmap);
	shader->revision = bitmap->revision;
	shader->repeat = texture->repeat;
	shader->one_to_one = !shader->bilinear && matrix_is_translation(m);
	shader->left = -(shader->u0 >> TEXEL_BITS);
	shader->top = -(shader->v0 >> TEXEL_BITS);
	shader->fits_lanes =
		fit_axis(&shader->u0, shader->ux, shader->uy, bitmap->width, texture->repeat) &&
		fit_axis(&shader->v0, shader->vx, shader->vy, bitmap->height, texture->repeat);
}

void texture_finish(const struct shader *base) {
	bitmap_unref(((const struct texture_shader *)base)->bitmap);
}
