#include "raster/shader.h"

#include "raster/kernels/set.h"

size_t shader_max_bytes(const struct paint *paint) {
	if (paint->type == PAINT_SOLID) {
		return sizeof(struct shader);
	}
	return paint->type == PAINT_BITMAP ? texture_bytes() : gradient_max_bytes(&paint->gradient);
}

void shader_init(struct shader *shader, const struct paint *paint, const struct pen *pen) {
	if (paint->type == PAINT_SOLID) {
		shader_init_solid(shader, paint->color, pen->opacity);
	} else if (paint->type == PAINT_BITMAP) {
		texture_init(shader, &paint->texture, pen->opacity);
	} else {
		gradient_init(shader, paint, pen);
	}
}

void shader_finish(const struct shader *shader) {
	if (shader->type == PAINT_BITMAP) {
		texture_finish(shader);
	}
}

static void shade(const struct shader *shader, uint32_t *out, int count, int x, int y) {
	(shader->type == PAINT_BITMAP ? texture_shade : gradient_shade)(shader, out, count, x, y);
}

static void blend_row(const struct shader *shader, const struct surface *to, int y,
                      const uint8_t *mask, uint32_t alpha) {
	uint32_t source[PIECE_PIXELS];
	for (int x = to->area.x0; x < to->area.x1; x += PIECE_PIXELS) {
		int count = MIN(to->area.x1 - x, PIECE_PIXELS);
		shade(shader, source, count, x, y);
		kernels->composite(surface_at(to, x, y), count, source,
		                   mask ? mask + (x - to->area.x0) : NULL, alpha);
	}
}

void shader_fill(const struct shader *shader, const struct surface *to, uint32_t coverage) {
	uint32_t alpha = div255((shader->color >> 24) * coverage);
	if (alpha == 0) {
		return;
	}
	if (shader->type == PAINT_SOLID) {
		kernels->fill(to, alpha << 24 | (shader->color & 0xffffff));
		return;
	}
	bool replaces = shader->opaque && alpha == 255;
	if (replaces && shader->type != PAINT_BITMAP) {
		gradient_replace(shader, to);
		return;
	}
	for (int y = to->area.y0; y < to->area.y1; y++) {
		if (replaces) {
			texture_shade(shader, surface_at(to, to->area.x0, y), box_width(to->area), to->area.x0,
			              y);
		} else {
			blend_row(shader, to, y, NULL, alpha);
		}
	}
}

void shader_fill_mask(const struct shader *shader, const struct surface *to, const uint8_t *mask,
                      size_t stride_bytes) {
	if (shader->type == PAINT_SOLID) {
		kernels->fill_mask(to, shader->color, mask, stride_bytes);
		return;
	}
	for (int y = to->area.y0; y < to->area.y1; y++) {
		blend_row(shader, to, y, mask + (y - to->area.y0) * stride_bytes, shader->color >> 24);
	}
}
