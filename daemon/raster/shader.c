#include "raster/shader.h"

#include "raster/gradient.h"
#include "raster/kernels/set.h"
#include "raster/texture.h"

#define BLOCK_PIXELS 4096
/* A texture is quickest in blocks of several rows, which share work. Memory is quickest in whole
 * rows. */
#define TEXTURE_BLOCK_COLUMNS 512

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

/* Colours are worked out a block at a time, and blended while they are in the first-level cache. */
static void blend_blocks(const struct shader *shader, const struct surface *to, uint32_t alpha,
                         struct mask mask) {
	_Alignas(64) uint32_t colors[BLOCK_PIXELS];
	struct box area = to->area;
	int widest = shader->type == PAINT_BITMAP ? TEXTURE_BLOCK_COLUMNS : BLOCK_PIXELS;
	int width = MIN(whole_vectors(box_width(area)), widest), height = BLOCK_PIXELS / width;
	for (int y = area.y0; y < area.y1; y += height) {
		for (int x = area.x0; x < area.x1; x += width) {
			struct surface part = surface_window(to, (struct box){x, y, x + width, y + height});
			int columns = whole_vectors(box_width(part.area));
			struct surface block = {colors, columns, {x, y, x + columns, part.area.y1}};
			size_t offset = (y - area.y0) * mask.stride_bytes + (x - area.x0);
			kernels_for(shader)->sample(&block, shader);
			kernels->blit(&part, &block, alpha,
			              (struct mask){mask.bytes ? mask.bytes + offset : NULL, mask.stride_bytes},
			              shader->opaque);
		}
	}
}

/* For a gradient or a texture. The mask may have no bytes. */
static void shade(const struct shader *shader, const struct surface *to, uint32_t alpha,
                  struct mask mask) {
	struct surface texels;
	if (texture_window(shader, to->area, &texels)) {
		kernels->blit(to, &texels, alpha, mask, shader->opaque);
	} else if (mask.bytes || alpha < 255 || !shader->opaque) {
		blend_blocks(shader, to, alpha, mask);
	} else if (shader->type == PAINT_LINEAR) {
		gradient_replace(shader, to);
	} else {
		kernels_for(shader)->sample(to, shader);
	}
}

void shader_fill(const struct shader *shader, const struct surface *to, uint32_t coverage) {
	uint32_t alpha = div255((shader->color >> 24) * coverage);
	if (alpha == 0) {
		return;
	}
	if (shader->type == PAINT_SOLID) {
		kernels->fill(to, alpha << 24 | (shader->color & 0xffffff));
	} else {
		shade(shader, to, alpha, (struct mask){0});
	}
}

void shader_fill_mask(const struct shader *shader, const struct surface *to, struct mask mask) {
	if (shader->type == PAINT_SOLID) {
		kernels->fill_mask(to, shader->color, mask);
	} else {
		shade(shader, to, shader->color >> 24, mask);
	}
}

void shader_fill_quads(const struct shader *shader, const struct surface *to, struct quads *quads) {
	if (quads->count) {
		kernels_for(shader)->shade_quads(to, shader, quads);
		quads->count = 0;
	}
}
