#include <cairo/cairo.h>

#include "bench.h"
#include "tests/unit/check.h"

/* Gradients are made once, outside the timing. */
struct state {
	cairo_t *context;
	cairo_pattern_t *linear, *radial, *feather;
};

static double level(uint32_t color, int shift) {
	return (color >> shift & 255) / 255.0;
}

static void add_stop(cairo_pattern_t *pattern, double offset, uint32_t color) {
	cairo_pattern_add_color_stop_rgba(pattern, offset, level(color, 16), level(color, 8),
	                                  level(color, 0), level(color, 24));
}

static void *create(const struct surface *surface) {
	struct state *state = malloc(sizeof *state);
	CHECK(state);
	cairo_surface_t *image = cairo_image_surface_create_for_data(
		(unsigned char *)surface->pixels, CAIRO_FORMAT_ARGB32, SCREEN_WIDTH, SCREEN_HEIGHT,
		(int)surface->stride_pixels * 4);
	cairo_t *context = state->context = cairo_create(image);
	cairo_surface_destroy(image);
	cairo_set_fill_rule(context, CAIRO_FILL_RULE_EVEN_ODD);
	cairo_set_line_width(context, LINE_THICKNESS);
	cairo_set_miter_limit(context, 4);
	cairo_select_font_face(context, TEXT_FAMILY, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
	cairo_set_font_size(context, TEXT_SIZE);
	cairo_font_options_t *options = cairo_font_options_create();
	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
	cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
	cairo_set_font_options(context, options);
	cairo_font_options_destroy(options);

	double x = SCREEN_WIDTH / 2.0, y = SCREEN_HEIGHT / 2.0;
	state->linear = cairo_pattern_create_linear(0, 0, SCREEN_WIDTH, SCREEN_HEIGHT);
	state->radial = cairo_pattern_create_radial(x, y, 0, x, y, GRADIENT_RADIUS);
	for (int i = 0; i < GRADIENT_STOPS; i++) {
		add_stop(state->linear, gradient_stops[i].offset, gradient_stops[i].color);
		add_stop(state->radial, gradient_stops[i].offset, gradient_stops[i].color);
	}
	state->feather = cairo_pattern_create_radial(0, 0, 0, 0, 0, FEATHER_RADIUS);
	add_stop(state->feather, 1 - (double)FEATHER_WIDTH / FEATHER_RADIUS, FEATHER_COLOR);
	add_stop(state->feather, 1, FEATHER_COLOR & 0xffffff);
	return state;
}

static void destroy(void *data) {
	struct state *state = data;
	CHECK(cairo_status(state->context) == CAIRO_STATUS_SUCCESS);
	cairo_pattern_destroy(state->linear);
	cairo_pattern_destroy(state->radial);
	cairo_pattern_destroy(state->feather);
	cairo_destroy(state->context);
	free(state);
}

static bool can_draw(const struct item *item) {
	return item->task < TASK_MESH;
}

static void draw(void *data, const struct item *item) {
	struct state *state = data;
	cairo_t *context = state->context;
	uint32_t color = item->color;
	cairo_set_source_rgba(context, level(color, 16), level(color, 8), level(color, 0),
	                      level(color, 24));
	cairo_set_antialias(context, item->aliased ? CAIRO_ANTIALIAS_NONE : CAIRO_ANTIALIAS_DEFAULT);
	for (int i = 0; i < item->point_count; i++) {
		cairo_line_to(context, item->points[i].x, item->points[i].y);
	}
	switch (item->task) {
	case TASK_RECT:
		cairo_rectangle(context, item->at.x, item->at.y, RECT_SIDE, RECT_SIDE);
		cairo_fill(context);
		break;
	case TASK_POLYGON:
		cairo_fill(context);
		break;
	case TASK_CIRCLE:
		cairo_arc(context, item->at.x, item->at.y, item->radius, 0, 2 * M_PI);
		cairo_fill(context);
		break;
	case TASK_FEATHERED:
		cairo_translate(context, item->at.x, item->at.y);
		cairo_set_source(context, state->feather);
		cairo_arc(context, 0, 0, FEATHER_RADIUS, 0, 2 * M_PI);
		cairo_fill(context);
		cairo_identity_matrix(context);
		break;
	case TASK_LINE:
		cairo_stroke(context);
		break;
	case TASK_TEXT:
		cairo_move_to(context, item->at.x, item->at.y);
		cairo_show_text(context, TEXT_SAMPLE);
		cairo_new_path(context);
		break;
	default:
		if (item->task != TASK_FILL) {
			cairo_set_source(context, item->task == TASK_LINEAR ? state->linear : state->radial);
		}
		cairo_paint(context);
	}
}

const struct library cairo_library = {create, can_draw, draw, destroy};
