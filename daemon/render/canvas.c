#include "render/canvas.h"

#include <stdlib.h>
#include <string.h>

#include "base/budget.h"

static struct surface row_of(const struct surface *surface, int y) {
	return surface_window(surface, (struct box){surface->area.x0, y, surface->area.x1, y + 1});
}

static void free_pixels(struct canvas *canvas) {
	if (!canvas->borrowed) {
		free(canvas->surface.pixels);
	}
	free(canvas->real_rows);
}

void canvas_finish(struct canvas *canvas) {
	free_pixels(canvas);
	budget_free(canvas->base);
}

bool canvas_grow(struct canvas *canvas, struct box screen) {
	if (canvas->borrowed || box_contains(canvas->surface.area, screen)) {
		return true;
	}
	struct box area = box_union(canvas->surface.area, screen);
	struct canvas grown = *canvas;
	grown.surface =
		(struct surface){reallocarray(NULL, box_area(area), sizeof(uint32_t)), area.x1, area};
	grown.real_rows = calloc(area.y1, sizeof(bool));
	grown.revision++;
	if (!grown.surface.pixels || !grown.real_rows) {
		free_pixels(&grown);
		return false;
	}
	for (int y = 0; y < canvas->surface.area.y1; y++) {
		if (canvas->real_rows[y]) {
			struct surface row = canvas_open(&grown, (struct box){0, y, area.x1, y + 1});
			surface_copy(&row, &canvas->surface);
		}
	}
	free_pixels(canvas);
	*canvas = grown;
	return true;
}

void canvas_borrow(struct canvas *canvas, const struct surface *surface) {
	canvas->borrowed = true;
	canvas->surface = surface ? *surface : (struct surface){0};
}

void canvas_crop(struct canvas *canvas, struct box screen) {
	if (!canvas->borrowed) {
		canvas->surface.area = screen;
	}
}

void canvas_reset(struct canvas *canvas, struct box screen, uint32_t color) {
	canvas->color = color;
	canvas->revision++;
	canvas_crop(canvas, screen);
	if (!canvas->borrowed) {
		memset(canvas->real_rows, false, screen.y1);
	} else if (canvas->surface.pixels) {
		surface_fill(&canvas->surface, color);
	}
}

struct surface canvas_open(struct canvas *canvas, struct box box) {
	for (int y = box.y0; !canvas->borrowed && y < box.y1; y++) {
		if (!canvas->real_rows[y]) {
			struct surface row = row_of(&canvas->surface, y);
			surface_fill(&row, canvas->color);
			canvas->real_rows[y] = true;
		}
	}
	canvas->revision++;
	return surface_window(&canvas->surface, box);
}

bool canvas_is_real(const struct canvas *canvas, struct box box) {
	return !canvas->borrowed && !memchr(canvas->real_rows + box.y0, false, box_height(box));
}

void canvas_read(const struct canvas *canvas, const struct surface *to) {
	for (int y = to->area.y0; y < to->area.y1; y++) {
		struct surface row = row_of(to, y);
		if (canvas->borrowed ? box_contains(canvas->surface.area, row.area)
		                     : canvas->real_rows[y]) {
			surface_copy(&row, &canvas->surface);
		} else {
			surface_fill(&row, canvas->color);
		}
	}
}
