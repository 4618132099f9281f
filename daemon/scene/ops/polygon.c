/* polygon and line. */

#include "scene/ops/ops.h"

static struct path *trace_points(struct stage *stage) {
	const struct value *points = record_get(stage->record, F_POINTS);
	struct path *path = stage_path(stage);
	value_for_each(point, points) {
		struct point at = studio_point(stage->studio, point);
		if (point == value_first(points)) {
			path_move_to(path, at);
		} else {
			path_line_to(path, at);
		}
	}
	return path;
}

bool prepare_polygon(struct stage *stage) {
	struct path *path = trace_points(stage);
	path_close(path);
	struct rect bounds = path_bounds(path);
	return stage_place(stage, rect_center(bounds), path->start) &&
	       stage_fill(stage, record_get(stage->record, F_COLOR), bounds, path,
	                  record_keyword(stage->record, F_RULE)) &&
	       stage_outline(stage, bounds, path);
}

/* With butt caps, a straight line grows sideways alone. */
static struct rect with_thickness(const struct stage *stage, struct rect bounds) {
	double half = stage_length(stage, F_THICKNESS) / 2, length = hypot(bounds.w, bounds.h);
	if (record_get(stage->record, F_POINTS)->count > 2 || length == 0 ||
	    record_keyword(stage->record, F_CAP) != CAP_BUTT) {
		return rect_inflate(bounds, half);
	}
	double x = half * bounds.h / length, y = half * bounds.w / length;
	return (struct rect){bounds.x - x, bounds.y - y, bounds.w + 2 * x, bounds.h + 2 * y};
}

bool prepare_line(struct stage *stage) {
	struct path *path = trace_points(stage);
	struct rect bounds = path_bounds(path);
	return stage_place(stage, rect_center(bounds), path->start) &&
	       stage_stroke(stage, stage_line_paint(stage), with_thickness(stage, bounds), path);
}
