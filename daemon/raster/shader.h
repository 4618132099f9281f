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
	uint32_t opaque; /* Each pixel replaces the one below. */
};

/* Room enough for shader_init. */
size_t shader_max_bytes(const struct paint *paint);

/* The pen gives the opacity and the transform. */
void shader_init(struct shader *shader, const struct paint *paint, const struct pen *pen);
void shader_finish(const struct shader *shader);

/* These paint the whole of `to`: evenly covered, or through a mask with MASK_SLACK_BYTES. */
void shader_fill(const struct shader *shader, const struct surface *to, uint32_t coverage);
void shader_fill_mask(const struct shader *shader, const struct surface *to, const uint8_t *mask,
                      size_t stride_bytes);

/* Wholly covers the columns from x0 up to x1 of one row, as far as the surface has them. */
static inline void shader_fill_span(const struct shader *shader, const struct surface *surface,
                                    int x0, int x1, int y) {
	struct box span = box_intersect((struct box){x0, y, x1, y + 1}, surface->area);
	if (!box_empty(span)) {
		struct surface to = surface_window(surface, span);
		shader_fill(shader, &to, 255);
	}
}

/* Rows are shaded and masked in pieces of this many pixels, on the stack. */
#define PIECE_PIXELS 512

/* gradient.c and texture.c. The `shade` functions give premultiplied pixels. */
size_t gradient_max_bytes(const struct gradient *gradient);
void gradient_init(struct shader *base, const struct paint *paint, const struct pen *pen);
void gradient_shade(const struct shader *base, uint32_t *out, int count, int x, int y);
/* The whole surface, with an opaque gradient. */
void gradient_replace(const struct shader *base, const struct surface *to);

size_t texture_bytes(void);
void texture_init(struct shader *base, const struct texture *texture, double opacity);
void texture_finish(const struct shader *base);
void texture_shade(const struct shader *base, uint32_t *out, int count, int x, int y);

static inline void shader_init_solid(struct shader *shader, uint32_t color, double opacity) {
	uint32_t alpha = (uint32_t)((color >> 24) * opacity + 0.5);
	*shader = (struct shader){PAINT_SOLID, sizeof *shader, alpha << 24 | (color & 0xffffff),
	                          alpha == 255};
}
