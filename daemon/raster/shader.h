#pragma once

#include "raster/drawing.h"

/*
 * A paint and an opacity, made ready for the screen. A gradient's or a texture's details follow
 * it in memory. Equal paints give equal bytes.
 */
struct shader {
	enum paint_type type;
	uint32_t bytes;
	/* A solid paint's colour. For the others, the alpha alone counts: what is left to apply. */
	uint32_t color;
	uint32_t opaque; /* Every colour that it gives is opaque, before that alpha is applied. */
};

/* A byte of coverage for each pixel of a surface, with MASK_SLACK_BYTES after the last. */
struct mask {
	const uint8_t *bytes;
	size_t stride_bytes;
};

/* Room enough for shader_init. */
size_t shader_max_bytes(const struct paint *paint);

/* The pen gives the opacity and the transform. */
void shader_init(struct shader *shader, const struct paint *paint, const struct pen *pen);
void shader_finish(const struct shader *shader);

/* These paint the whole of `to`: evenly covered, or through a mask. */
void shader_fill(const struct shader *shader, const struct surface *to, uint32_t coverage);
void shader_fill_mask(const struct shader *shader, const struct surface *to, struct mask mask);

/* Paints the quads, if there are any, and empties the list. */
struct quads;
void shader_fill_quads(const struct shader *shader, const struct surface *to, struct quads *quads);

/* Wholly covers the columns from x0 up to x1 of one row, as far as the surface has them. */
static inline void shader_fill_span(const struct shader *shader, const struct surface *surface,
                                    int x0, int x1, int y) {
	struct box span = box_intersect((struct box){x0, y, x1, y + 1}, surface->area);
	if (!box_empty(span)) {
		struct surface to = surface_window(surface, span);
		shader_fill(shader, &to, 255);
	}
}

static inline void shader_init_solid(struct shader *shader, uint32_t color, double opacity) {
	uint32_t alpha = (uint32_t)((color >> 24) * opacity + 0.5);
	*shader = (struct shader){PAINT_SOLID, sizeof *shader, alpha << 24 | (color & 0xffffff),
	                          alpha == 255};
}
