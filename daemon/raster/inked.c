#include "raster/inked.h"

#include <stdlib.h>

#include "raster/palette.h"

#define PIECE_WIDTH 256
#define PIECE_HEIGHT 16
#define OPAQUE_BLACK_PIXEL 0xff000000
#define OPAQUE_WHITE_PIXEL 0xffffffff

void inked_make_crisp(struct drawing *drawing, size_t offset) {
	if (drawing->palette && offset < drawing->used_bytes) {
		struct shape *shape = (struct shape *)(drawing->shapes + offset);
		const struct shader *shader = shape_shader(shape);
		shape->palette = shader->type == PAINT_SOLID && shader->opaque ? drawing->palette : NULL;
	}
}

void drawing_add_lettering(struct drawing *drawing, const struct pen *pen,
                           const struct path *path) {
	size_t offset = drawing->used_bytes;
	drawing_add_fill(drawing, pen, path, FILL_NONZERO);
	inked_make_crisp(drawing, offset);
}

/* The shape is painted on black or white, where its green channel tells what it covers. */
static void paint_piece(const struct shape *shape, const struct surface *to,
                        struct rasterizer *scratch) {
	uint32_t pixels[PIECE_WIDTH * PIECE_HEIGHT], color = shape_shader(shape)->color;
	int green = color >> 8 & 0xff, blank = green < 128 ? 255 : 0;
	struct surface piece = {pixels, PIECE_WIDTH, to->area};
	surface_fill(&piece, blank ? OPAQUE_WHITE_PIXEL : OPAQUE_BLACK_PIXEL);
	shape->type->paint(shape, &piece, scratch);
	/* A line one pixel wide, between two rows, covers only half of each. */
	int least = abs(green - blank) * 7 / 16;
	uint32_t behind = 0, ink = 0;
	for (int y = to->area.y0; y < to->area.y1; y++) {
		const uint32_t *painted = surface_at(&piece, to->area.x0, y);
		uint32_t *pixel = surface_at(to, to->area.x0, y);
		for (int x = 0; x < box_width(to->area); x++) {
			if (abs((int)(painted[x] >> 8 & 0xff) - blank) < least) {
				continue;
			}
			if (!ink || pixel[x] != behind) {
				behind = pixel[x];
				ink = palette_nearest_over(shape->palette, color, behind);
			}
			pixel[x] = ink;
		}
	}
}

void inked_paint_crisp(const struct shape *shape, const struct surface *to,
                       struct rasterizer *scratch) {
	struct box area = box_intersect(to->area, shape->bounds);
	for (int y = area.y0; y < area.y1; y += PIECE_HEIGHT) {
		for (int x = area.x0; x < area.x1; x += PIECE_WIDTH) {
			struct box box =
				box_intersect(area, (struct box){x, y, x + PIECE_WIDTH, y + PIECE_HEIGHT});
			struct surface piece = surface_window(to, box);
			paint_piece(shape, &piece, scratch);
		}
	}
}
