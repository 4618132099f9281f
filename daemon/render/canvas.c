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

/* The copy shares the canvas's base. */
static bool copy_pixels(struct canvas *copy, const struct canvas *canvas, struct box area) {
	*copy = *canvas;
	copy->surface =
		(struct surface){reallocarray(NULL, box_area(area), sizeof(uint32_t)), area.x1, area};
	copy->real_rows = calloc(area.y1, sizeof(bool));
	copy->revision++;
	if (!copy->surface.pixels || !copy->real_rows) {
		free_pixels(copy);
		return false;
	}
	for (int y = 0; y < canvas->surface.area.y1; y++) {
		if (canvas->real_rows[y]) {
			struct surface row = canvas_open(copy, (struct box){0, y, area.x1, y + 1});
			surface_copy(&row, &canvas->surface);
		}
	}
	return true;
}

void canvas_set_base(struct canvas *canvas, const struct record *base, struct budget *budget) {
	budget_free(canvas->base);
	canvas->base = base ? budget_alloc(budget, base->head.bytes) : NULL;
	if (canvas->base) {
		memcpy(canvas->base, base, base->head.bytes);
	}
}

bool canvas_copy(struct canvas *copy, const struct canvas *canvas, struct budget *budget) {
	if (!copy_pixels(copy, canvas, canvas->surface.area)) {
		return false;
	}
	copy->base = NULL;
	canvas_set_base(copy, canvas->base, budget);
	return true;
}

bool canvas_grow(struct canvas *canvas, struct box screen) {
	if (canvas->borrowed || box_contains(canvas->surface.area, screen)) {
		return true;
	}
	struct canvas grown;
	if (!copy_pixels(&grown, canvas, box_union(canvas->surface.area, screen))) {
		return false;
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
