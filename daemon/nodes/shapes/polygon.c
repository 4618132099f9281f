/* polygon and line. */

#include "nodes/shapes/shape.h"

static struct path *trace_points(struct draw_context *context) {
	const struct value *points = record_get(context->record, F_POINTS);
	struct path *path = draw_path(context);
	value_for_each(point, points) {
		struct point at = length_point(context->frame, point);
		if (point == value_first(points)) {
			path_move_to(path, at);
		} else {
			path_line_to(path, at);
		}
	}
	return path;
}

static bool prepare_polygon(struct draw_context *context) {
	struct path *path = trace_points(context);
	path_close(path);
	struct rect bounds = path_bounds(path);
	return draw_place(context, rect_center(bounds), path->start) &&
	       draw_fill(context, record_get(context->record, F_COLOR), bounds, path,
	                 record_keyword(context->record, F_RULE)) &&
	       draw_outline(context, bounds, path);
}

/* With butt caps, a straight line grows sideways alone. */
static struct rect with_thickness(const struct draw_context *context, struct rect bounds) {
	double half = draw_length(context, F_THICKNESS) / 2, length = hypot(bounds.w, bounds.h);
	if (record_get(context->record, F_POINTS)->count > 2 || length == 0 ||
	    record_keyword(context->record, F_CAP) != CAP_BUTT) {
		return rect_inflate(bounds, half);
	}
	double x = half * bounds.h / length, y = half * bounds.w / length;
	return (struct rect){bounds.x - x, bounds.y - y, bounds.w + 2 * x, bounds.h + 2 * y};
}

static bool prepare_line(struct draw_context *context) {
	struct path *path = trace_points(context);
	struct rect bounds = path_bounds(path);
	return draw_place(context, rect_center(bounds), path->start) &&
	       draw_stroke(context, draw_line_paint(context), with_thickness(context, bounds), path);
}

const struct node_type polygon_type = {.draw = prepare_polygon};
const struct node_type line_type = {.draw = prepare_line};
