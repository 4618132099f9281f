#include "base/budget.h"
#include "grid.h"
#include "tests/unit/check.h"

struct state {
	struct budget budget;
	struct surface surface;
	const struct cell *cell;
	struct drawing drawing;
	struct path path;
};

static void *create(const struct surface *surface, const struct cell *cell) {
	struct state *state = calloc(1, sizeof *state);
	CHECK(state);
	budget_init(&state->budget, 64 << 20);
	state->surface = *surface;
	state->cell = cell;
	drawing_init(&state->drawing, rasterizer_create(&state->budget), surface->area);
	CHECK(state->drawing.rasterizer);
	path_init(&state->path, &state->budget);
	return state;
}

static void destroy(void *data) {
	struct state *state = data;
	path_finish(&state->path);
	drawing_finish(&state->drawing);
	rasterizer_destroy(state->drawing.rasterizer);
	free(state);
}

static void set_paint(struct pen *pen, const struct cell *cell, const struct item *item) {
	if (cell->style >= STYLE_NEAREST) {
		struct matrix place = matrix_translation(item->rect.x, item->rect.y);
		pen->paint.type = PAINT_BITMAP;
		pen->paint.texture =
			(struct texture){cell->sprites[item->sprite], matrix_then(place, pen->transform),
		                     .repeat = true, .nearest = cell->style == STYLE_NEAREST};
	} else if (cell->style != STYLE_SOLID) {
		pen->paint.type = PAINT_LINEAR + (cell->style - STYLE_LINEAR);
		pen->paint.gradient = (struct gradient){
			.from = item_diagonal(item, cell->style == STYLE_LINEAR ? 0.2 : 0.5),
			.to = item_diagonal(item, 0.8),
			.radii = {item->rect.w / 2, item->rect.w / 2},
			.degrees = 90,
			.stop_count = STOP_COUNT,
			.stops = item->stops,
		};
	}
}

static const struct path *trace(struct path *path, const struct item *item) {
	path_reset(path);
	if (!item->corner_count) {
		path_add_rect(path, item->rect, item->radius);
		return path;
	}
	path_move_to(path, item->corners[0]);
	for (int i = 1; i < item->corner_count; i++) {
		path_line_to(path, item->corners[i]);
	}
	path_close(path);
	return path;
}

static void draw(void *data, const struct item *item) {
	struct state *state = data;
	struct drawing *drawing = &state->drawing;
	struct pen pen = drawing_pen(drawing, item->stops[0].color);
	if (item->degrees) {
		pen.transform = matrix_rotation(item->degrees, PIVOT);
	}
	set_paint(&pen, state->cell, item);
	if (state->cell->stroked) {
		drawing_add_stroke(drawing, &pen, trace(&state->path, item),
		                   &(struct stroke){STROKE_THICKNESS});
	} else if (item->corner_count) {
		drawing_add_fill(drawing, &pen, trace(&state->path, item), FILL_NONZERO);
	} else {
		drawing_add_rect(drawing, &pen, item->rect, item->radius, 0, FALLOFF_LINEAR);
	}
	CHECK(!drawing->fault);
	drawing_paint(drawing, &state->surface);
	drawing_reset(drawing);
}

const struct library scanout_library = {"scanout", create, draw, destroy};
