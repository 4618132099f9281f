/* circle, ellipse and arc. */

#include "nodes/shapes/shape.h"

static struct rect around(struct point center, struct point radii) {
	return (struct rect){center.x - radii.x, center.y - radii.y, 2 * radii.x, 2 * radii.y};
}

static bool prepare_circle(struct draw_context *context) {
	struct point center = draw_position(context);
	double r = draw_length(context, F_R), feather = draw_length(context, F_FEATHER);
	if (feather > r) {
		return error_set(context->error, ERROR_BAD_VALUE, "feather",
		                 "feather must be no more than r, which is %g, got %g", r, feather);
	}
	struct rect bounds = around(center, (struct point){r, r});
	struct draw_paint paint;
	if (!draw_place(context, center, center) ||
	    !draw_paint_init(&paint, context, record_get(context->record, F_COLOR), bounds)) {
		return false;
	}
	if (paint.shows) {
		drawing_add_circle(context->drawing, &paint.pen, center, r, feather,
		                   record_keyword(context->record, F_FALLOFF));
	}
	draw_paint_finish(&paint);
	if (!record_find(context->record, F_STROKE)) {
		return true;
	}
	struct path *path = draw_path(context);
	path_add_ellipse(path, center, (struct point){r, r});
	return draw_outline(context, bounds, path);
}

static bool prepare_ellipse(struct draw_context *context) {
	struct point center = draw_position(context),
				 radii = {draw_length(context, F_RX), draw_length(context, F_RY)};
	struct rect bounds = around(center, radii);
	struct path *path = draw_path(context);
	path_add_ellipse(path, center, radii);
	return draw_place(context, center, center) &&
	       draw_fill(context, record_get(context->record, F_COLOR), bounds, path, FILL_NONZERO) &&
	       draw_outline(context, bounds, path);
}

/* Angles wrap, so 300 to 60 passes 12 o'clock, and 0 to 360 goes all the way round. */
static double sweep_between(double start, double end) {
	double sweep = fmod(fmod(end, 360) - fmod(start, 360) + 720, 360);
	return sweep == 0 && start != end ? 360 : sweep;
}

static bool prepare_arc(struct draw_context *context) {
	const struct record *record = context->record;
	struct point center = draw_position(context);
	if (!draw_place(context, center, center)) {
		return false;
	}
	double start = record_number(record, F_START),
		   sweep = sweep_between(start, record_number(record, F_END));
	start = fmod(start, 360);
	bool pie = record_boolean(record, F_PIE), y_up = context->pen.y_up;
	struct path *path = draw_path(context);
	if (pie && sweep < 360) {
		path_move_to(path, center);
	}
	path_add_arc(path, center, draw_length(context, F_R), y_up ? 180 - start : start,
	             y_up ? -sweep : sweep);
	if (pie || sweep == 360) {
		path_close(path);
	}
	struct rect bounds = path_bounds(path);
	if (pie) {
		return draw_fill(context, record_get(record, F_COLOR), bounds, path, FILL_NONZERO) &&
		       draw_outline(context, bounds, path);
	}
	return draw_stroke(context, draw_line_paint(context),
	                   rect_inflate(bounds, draw_length(context, F_THICKNESS) / 2), path);
}

const struct node_type circle_type = {.draw = prepare_circle};
const struct node_type ellipse_type = {.draw = prepare_ellipse};
const struct node_type arc_type = {.draw = prepare_arc};
