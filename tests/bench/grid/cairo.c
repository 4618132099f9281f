#include <cairo/cairo.h>

#include "grid.h"
#include "tests/unit/check.h"

struct state {
	const struct cell *cell;
	cairo_t *context;
	cairo_surface_t *sprites[SPRITE_COUNT];
};

static cairo_surface_t *wrap_pixels(void *pixels, int width, int height) {
	return cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32, width, height,
	                                           width * 4);
}

/* Cairo has no conic gradient. */
static void *create(const struct surface *surface, const struct cell *cell) {
	if (cell->style == STYLE_CONIC) {
		return NULL;
	}
	struct state *state = malloc(sizeof *state);
	CHECK(state);
	cairo_surface_t *image = wrap_pixels(surface->pixels, GRID_WIDTH, GRID_HEIGHT);
	*state = (struct state){cell, cairo_create(image)};
	cairo_surface_destroy(image);
	cairo_set_line_width(state->context, STROKE_THICKNESS);
	cairo_set_miter_limit(state->context, 4);
	for (int i = 0; i < SPRITE_COUNT; i++) {
		state->sprites[i] = wrap_pixels(cell->sprites[i]->pixels, cell->size, cell->size);
	}
	return state;
}

static void destroy(void *data) {
	struct state *state = data;
	CHECK(cairo_status(state->context) == CAIRO_STATUS_SUCCESS);
	cairo_destroy(state->context);
	for (int i = 0; i < SPRITE_COUNT; i++) {
		cairo_surface_destroy(state->sprites[i]);
	}
	free(state);
}

static double level(uint32_t color, int shift) {
	return (color >> shift & 255) / 255.0;
}

static void set_gradient(cairo_t *context, cairo_pattern_t *gradient, const struct item *item) {
	for (int i = 0; i < STOP_COUNT; i++) {
		uint32_t color = item->stops[i].color;
		cairo_pattern_add_color_stop_rgba(gradient, item->stops[i].offset, level(color, 16),
		                                  level(color, 8), level(color, 0), level(color, 24));
	}
	cairo_set_source(context, gradient);
	cairo_pattern_destroy(gradient);
}

static void set_paint(const struct state *state, const struct item *item) {
	cairo_t *context = state->context;
	enum style style = state->cell->style;
	uint32_t color = item->stops[0].color;
	struct point from = item_diagonal(item, 0.2), to = item_diagonal(item, 0.8);
	struct point at = item_diagonal(item, 0.5);
	if (style == STYLE_SOLID) {
		cairo_set_source_rgba(context, level(color, 16), level(color, 8), level(color, 0),
		                      level(color, 24));
	} else if (style == STYLE_LINEAR) {
		set_gradient(context, cairo_pattern_create_linear(from.x, from.y, to.x, to.y), item);
	} else if (style == STYLE_RADIAL) {
		set_gradient(context,
		             cairo_pattern_create_radial(at.x, at.y, 0, at.x, at.y, item->rect.w / 2),
		             item);
	} else {
		cairo_set_source_surface(context, state->sprites[item->sprite], item->rect.x, item->rect.y);
		cairo_pattern_set_extend(cairo_get_source(context), CAIRO_EXTEND_REPEAT);
		cairo_pattern_set_filter(cairo_get_source(context), style == STYLE_NEAREST
		                                                        ? CAIRO_FILTER_NEAREST
		                                                        : CAIRO_FILTER_BILINEAR);
	}
}

static void trace(cairo_t *context, const struct item *item) {
	struct rect core = rect_inflate(item->rect, -item->radius);
	if (item->corner_count) {
		for (int i = 0; i < item->corner_count; i++) {
			cairo_line_to(context, item->corners[i].x, item->corners[i].y);
		}
	} else if (item->radius) {
		for (int i = 0; i < 4; i++) {
			cairo_arc(context, core.x + (i == 0 || i == 3) * core.w, core.y + (i < 2) * core.h,
			          item->radius, i * M_PI / 2, (i + 1) * M_PI / 2);
		}
	} else {
		cairo_rectangle(context, core.x, core.y, core.w, core.h);
	}
	cairo_close_path(context);
}

static void draw(void *data, const struct item *item) {
	const struct state *state = data;
	struct matrix m = item->degrees ? matrix_rotation(item->degrees, PIVOT) : MATRIX_IDENTITY;
	cairo_set_matrix(state->context, &(cairo_matrix_t){m.a, m.b, m.c, m.d, m.e, m.f});
	set_paint(state, item);
	trace(state->context, item);
	(state->cell->stroked ? cairo_stroke : cairo_fill)(state->context);
}

const struct library cairo_library = {"Cairo", create, draw, destroy};
