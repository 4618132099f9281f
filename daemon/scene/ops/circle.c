/* circle, ellipse and arc. */

#include "scene/ink.h"
#include "scene/ops/ops.h"

static struct rect around(struct point center, struct point radii) {
	return (struct rect){center.x - radii.x, center.y - radii.y, 2 * radii.x, 2 * radii.y};
}

bool prepare_circle(struct stage *stage) {
	struct point center = stage_position(stage);
	double r = stage_length(stage, F_R), feather = stage_length(stage, F_FEATHER);
	if (feather > r) {
		return error_set(stage->error, ERROR_BAD_VALUE, "feather",
		                 "feather must be no more than r, which is %g, got %g", r, feather);
	}
	struct rect bounds = around(center, (struct point){r, r});
	struct ink ink;
	if (!stage_place(stage, center, center) ||
	    !ink_init(&ink, stage, record_get(stage->record, F_COLOR), bounds)) {
		return false;
	}
	if (ink.shows) {
		drawing_add_circle(stage->drawing, &ink.pen, center, r, feather,
		                   record_keyword(stage->record, F_FALLOFF));
	}
	ink_finish(&ink);
	if (!record_find(stage->record, F_STROKE)) {
		return true;
	}
	struct path *path = stage_path(stage);
	path_add_ellipse(path, center, (struct point){r, r});
	return stage_outline(stage, bounds, path);
}

bool prepare_ellipse(struct stage *stage) {
	struct point center = stage_position(stage),
				 radii = {stage_length(stage, F_RX), stage_length(stage, F_RY)};
	struct rect bounds = around(center, radii);
	struct path *path = stage_path(stage);
	path_add_ellipse(path, center, radii);
	return stage_place(stage, center, center) &&
	       stage_fill(stage, record_get(stage->record, F_COLOR), bounds, path, FILL_NONZERO) &&
	       stage_outline(stage, bounds, path);
}

/* Angles wrap, so 300 to 60 passes 12 o'clock, and 0 to 360 goes all the way round. */
static double sweep_between(double start, double end) {
	double sweep = fmod(fmod(end, 360) - fmod(start, 360) + 720, 360);
	return sweep == 0 && start != end ? 360 : sweep;
}

bool prepare_arc(struct stage *stage) {
	const struct record *record = stage->record;
	struct point center = stage_position(stage);
	if (!stage_place(stage, center, center)) {
		return false;
	}
	double start = record_number(record, F_START),
		   sweep = sweep_between(start, record_number(record, F_END));
	start = fmod(start, 360);
	bool pie = record_boolean(record, F_PIE), y_up = stage->pen.y_up;
	struct path *path = stage_path(stage);
	if (pie && sweep < 360) {
		path_move_to(path, center);
	}
	path_add_arc(path, center, stage_length(stage, F_R), y_up ? 180 - start : start,
	             y_up ? -sweep : sweep);
	if (pie || sweep == 360) {
		path_close(path);
	}
	struct rect bounds = path_bounds(path);
	if (pie) {
		return stage_fill(stage, record_get(record, F_COLOR), bounds, path, FILL_NONZERO) &&
		       stage_outline(stage, bounds, path);
	}
	return stage_stroke(stage, stage_line_paint(stage),
	                    rect_inflate(bounds, stage_length(stage, F_THICKNESS) / 2), path);
}
