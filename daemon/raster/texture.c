#include <string.h>

#include "raster/shader.h"

/* Positions in the bitmap are fixed-point, so that stepping along a row is exact. */
#define FRACTION_BITS 24
#define ONE ((int64_t)1 << FRACTION_BITS)

enum sampling {
	SAMPLE_SHIFTED, /* Bitmap pixels are screen pixels. */
	SAMPLE_NEAREST,
	SAMPLE_BILINEAR,
};

struct texture_shader {
	struct shader base;
	/* Pixel (x, y) samples at u0 + x * ux + y * uy, and v likewise. */
	int64_t u0, ux, uy, v0, vx, vy;
	struct bitmap *bitmap;
	enum sampling sampling;
	bool repeat;
};

size_t texture_bytes(void) {
	return sizeof(struct texture_shader);
}

static int64_t to_fixed(double value, double limit) {
	return llround(fmin(fmax(value, -limit), limit) * ONE);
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
	bool whole = m.e == floor(m.e) && m.f == floor(m.f);
	if (matrix_is_translation(m) && (texture->nearest || whole)) {
		shader->sampling = SAMPLE_SHIFTED;
	} else {
		shader->sampling = texture->nearest ? SAMPLE_NEAREST : SAMPLE_BILINEAR;
	}
	struct point start = matrix_apply(m, (struct point){0.5, 0.5});
	double to_centers = shader->sampling == SAMPLE_BILINEAR ? 0.5 : 0;
	shader->u0 = to_fixed(start.x - to_centers, 0x1p36);
	shader->v0 = to_fixed(start.y - to_centers, 0x1p36);
	shader->ux = to_fixed(m.a, 0x1p20);
	shader->vx = to_fixed(m.b, 0x1p20);
	shader->uy = to_fixed(m.c, 0x1p20);
	shader->vy = to_fixed(m.d, 0x1p20);
	shader->bitmap = bitmap_ref(bitmap);
	shader->repeat = texture->repeat;
}

void texture_finish(const struct shader *base) {
	bitmap_unref(((const struct texture_shader *)base)->bitmap);
}

static inline int confine(int64_t index, int size, bool repeat) {
	if (index >= 0 && index < size) {
		return (int)index;
	}
	if (!repeat) {
		return index < 0 ? 0 : size - 1;
	}
	index %= size;
	return (int)(index < 0 ? index + size : index);
}

static inline const uint32_t *row_at(const struct texture_shader *shader, int64_t y) {
	return bitmap_row(shader->bitmap, confine(y, shader->bitmap->height, shader->repeat));
}

static void shade_shifted(const struct texture_shader *shader, uint32_t *out, int count, int64_t x,
                          int64_t y) {
	const uint32_t *row = row_at(shader, y);
	int width = shader->bitmap->width;
	for (int i = 0, run; i < count; i += run) {
		int column = confine(x + i, width, shader->repeat);
		run = shader->repeat || column == x + i ? MIN(count - i, width - column) : 1;
		memcpy(out + i, row + column, run * sizeof *out);
	}
}

/* A channel in each 16 bits, so that one multiplication weighs all four. */
static inline uint64_t widen(uint32_t pixel) {
	return (pixel | (uint64_t)pixel << 24) & 0x00ff00ff00ff00ff;
}

static inline uint64_t between(uint64_t from, uint64_t to, int64_t position) {
	uint64_t weight = ((position & (ONE - 1)) + (ONE >> 9)) >> (FRACTION_BITS - 8);
	return (from * (256 - weight) + to * weight + 0x0080008000800080) >> 8 & 0x00ff00ff00ff00ff;
}

static inline uint32_t sample_bilinear(const struct texture_shader *shader, int64_t u, int64_t v) {
	const uint32_t *upper = row_at(shader, v >> FRACTION_BITS);
	const uint32_t *lower = row_at(shader, (v >> FRACTION_BITS) + 1);
	int left = confine(u >> FRACTION_BITS, shader->bitmap->width, shader->repeat);
	int right = confine((u >> FRACTION_BITS) + 1, shader->bitmap->width, shader->repeat);
	uint64_t wide = between(between(widen(upper[left]), widen(lower[left]), v),
	                        between(widen(upper[right]), widen(lower[right]), v), u);
	return (uint32_t)(wide | wide >> 24);
}

void texture_shade(const struct shader *base, uint32_t *restrict out, int count, int x, int y) {
	const struct texture_shader *shader = (const struct texture_shader *)base;
	int64_t u = shader->u0 + x * shader->ux + y * shader->uy;
	int64_t v = shader->v0 + x * shader->vx + y * shader->vy;
	if (shader->sampling == SAMPLE_SHIFTED) {
		shade_shifted(shader, out, count, u >> FRACTION_BITS, v >> FRACTION_BITS);
	} else if (shader->sampling == SAMPLE_NEAREST) {
		for (int i = 0; i < count; i++, u += shader->ux, v += shader->vx) {
			int column = confine(u >> FRACTION_BITS, shader->bitmap->width, shader->repeat);
			out[i] = row_at(shader, v >> FRACTION_BITS)[column];
		}
	} else {
		for (int i = 0; i < count; i++, u += shader->ux, v += shader->vx) {
			out[i] = sample_bilinear(shader, u, v);
		}
	}
}
