#include "raster/shader.h"

#include "raster/gradient.h"
#include "raster/kernels/set.h"
#include "raster/texture.h"

size_t shader_max_bytes(const struct paint *paint) {
	if (paint->type == PAINT_SOLID) {
		return sizeof(struct shader);
	}
	return paint->type == PAINT_BITMAP ? sizeof(struct texture_shader)
	                                   : gradient_max_bytes(&paint->gradient);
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

static const struct kernel_set *kernels_for(const struct shader *shader) {
	bool too_far =
		shader->type == PAINT_BITMAP && !((const struct texture_shader *)shader)->fits_lanes;
	return too_far ? &kernels_scalar : kernels;
}

void shader_fill(const struct shader *shader, const struct surface *to, uint32_t coverage) {
	uint32_t alpha = div255((shader->color >> 24) * coverage);
	if (alpha == 0) {
		return;
	}
	struct surface texels;
	if (shader->type == PAINT_SOLID) {
		kernels->fill(to, alpha << 24 | (shader->color & 0xffffff));
	} else if (texture_window(shader, to->area, &texels)) {
		kernels->blit(to, &texels, alpha, shader->opaque);
	} else if (shader->type == PAINT_LINEAR && shader->opaque && alpha == 255) {
		gradient_replace(shader, to);
	} else {
		kernels_for(shader)->shade(to, shader, alpha, (struct mask){0});
	}
}

void shader_fill_mask(const struct shader *shader, const struct surface *to, struct mask mask) {
	if (shader->type == PAINT_SOLID) {
		kernels->fill_mask(to, shader->color, mask);
	} else {
		kernels_for(shader)->shade(to, shader, shader->color >> 24, mask);
	}
}

void shader_fill_quads(const struct shader *shader, const struct surface *to, struct quads *quads) {
	if (quads->count) {
		kernels_for(shader)->shade_quads(to, shader, quads);
		quads->count = 0;
	}
}
