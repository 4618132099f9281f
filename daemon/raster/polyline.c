#include "raster/polyline.h"

#include "base/budget.h"
#include "raster/segment.h"
#include "raster/shape.h"

#define MAX_END_HALVINGS 5

struct flattener {
	struct polyline *out;
	struct matrix transform;
	double half_pixels; /* Of the stroke's thickness. */
	double max_turn;    /* For each chord, in radians. */
	enum drawing_fault fault;
};

enum drawing_fault polyline_grow(struct polyline *polyline) {
	if (polyline->count >= LIMIT_POINTS) {
		return DRAWING_TOO_MANY_POINTS;
	}
	if (!budget_reserve(polyline->budget, &polyline->nodes, &polyline->capacity,
	                    polyline->count + 16, sizeof *polyline->nodes)) {
		return DRAWING_NO_MEMORY;
	}
	polyline->capacity = MIN(polyline->capacity, LIMIT_POINTS);
	return DRAWING_OK;
}

static inline bool check_reach(struct flattener *flattener, struct point point, double limit) {
	if (!flattener->fault && !point_within(matrix_apply(flattener->transform, point), limit)) {
		flattener->fault = DRAWING_TOO_FAR;
	}
	return !flattener->fault;
}

static inline void add_inner(struct flattener *flattener, struct point at) {
	if (check_reach(flattener, at, LIMIT_DERIVED)) {
		flattener->fault = polyline_append(flattener->out, (struct node){at, .smooth = true});
	}
}

/* The points at 1 to `count` steps. An arc's are each the one before, turned, which spares a sine.
 */
static void add_steps(struct flattener *flattener, const struct path_segment *curve, double step,
                      int count) {
	if (curve->type != SEGMENT_ARC) {
		for (int i = 1; i <= count && !flattener->fault; i++) {
			add_inner(flattener, segment_at(curve, i * step));
		}
		return;
	}
	double radians = step * curve->arc.radians, sine = sin(radians), cosine = cos(radians);
	struct point hand = {1, 0};
	for (int i = 1; i <= count && !flattener->fault; i++) {
		hand = (struct point){hand.x * cosine - hand.y * sine, hand.x * sine + hand.y * cosine};
		add_inner(flattener, point_along(point_along(curve->arc.center, curve->arc.u, hand.x),
		                                 curve->arc.v, hand.y));
	}
}

/*
 * A cap or a join is square to the last chord, not to the curve, and a thick stroke magnifies the
 * difference. This says how often to halve the step from `end` (0 or 1) until it no longer shows.
 */
static int count_halvings(const struct flattener *flattener, const struct path_segment *curve,
                          double end, double step) {
	if (flattener->half_pixels == 0 || curve->tangent) {
		return 0;
	}
	struct point at = segment_at(curve, end);
	struct point tangent = point_subtract(segment_at(curve, end + step / 256), at);
	int halvings = 0;
	for (; halvings < MAX_END_HALVINGS; halvings++) {
		struct point chord = point_subtract(segment_at(curve, end + step / (1 << halvings)), at);
		if (fabs(point_cross(tangent, chord)) * flattener->half_pixels <=
		    2 * FLATNESS * point_length(tangent) * point_length(chord)) {
			break;
		}
	}
	return halvings;
}

static double angle_between(struct point a, struct point b) {
	return fabs(atan2(point_cross(a, b), point_dot(a, b)));
}

/* A cubic turns no further than its control points do, but unevenly, hence the margin. */
static double count_turns(const struct flattener *flattener, const struct path_segment *curve) {
	if (isinf(flattener->max_turn)) {
		return 0;
	}
	struct point middle = point_subtract(curve->controls[1], curve->controls[0]);
	double turn = angle_between(point_subtract(curve->controls[0], curve[-1].to), middle) +
	              angle_between(middle, point_subtract(curve->to, curve->controls[1]));
	return 2 * turn / flattener->max_turn;
}

/* The step in t that keeps each chord within FLATNESS, and within the most that it may turn. */
static double find_step(const struct flattener *flattener, const struct path_segment *curve) {
	struct matrix linear = flattener->transform;
	linear.e = linear.f = 0;
	if (curve->type == SEGMENT_ARC) {
		struct matrix axes = {curve->arc.u.x, curve->arc.u.y, curve->arc.v.x, curve->arc.v.y, 0, 0};
		double radians = flat_radians(matrix_stretch(matrix_then(axes, linear)));
		return MIN(radians, flattener->max_turn) / curve->arc.radians;
	}
	/* A chord strays by at most an eighth of the second derivative times its step squared. */
	struct point first =
		point_along(point_add(curve[-1].to, curve->controls[1]), curve->controls[0], -2);
	struct point second =
		point_along(point_add(curve->controls[0], curve->to), curve->controls[1], -2);
	double bend = 6 * MAX(point_length(matrix_apply(linear, first)),
	                      point_length(matrix_apply(linear, second)));
	double chords = MAX(sqrt(bend / (8 * FLATNESS)), count_turns(flattener, curve));
	return 1 / MAX(ceil(chords), 1);
}

/*
 * An arc's steps count from its start, whatever its sweep, and the last two share what remains. So
 * when a gauge's arc grows, most of its edges stay as they were, and need no repainting.
 */
static void add_curve(struct flattener *flattener, const struct path_segment *curve) {
	double step = find_step(flattener, curve);
	if (!(step * LIMIT_POINTS >= 1)) {
		flattener->fault = DRAWING_TOO_MANY_POINTS;
		return;
	}
	int chords = (int)MAX(ceil(1 / step - 1e-6), flattener->half_pixels > 0 ? 2 : 1);
	if (chords == 1) {
		return;
	}
	double last = chords > 2 ? (1 - (chords - 2) * step) / 2 : 0.5;
	double first = chords > 2 ? step : 0.5;
	for (int i = count_halvings(flattener, curve, 0, first); i > 0; i--) {
		add_inner(flattener, segment_at(curve, first / (1 << i)));
	}
	add_steps(flattener, curve, step, chords - 2);
	for (int i = 0, halvings = count_halvings(flattener, curve, 1, -last); i <= halvings; i++) {
		add_inner(flattener, segment_at(curve, 1 - last / (1 << i)));
	}
}

enum drawing_fault polyline_flatten(struct polyline *polyline, const struct path *path,
                                    struct matrix transform, const struct stroke *stroke) {
	double half_pixels = stroke ? stroke->thickness / 2 * matrix_stretch(transform) : 0;
	/* A dash can end on any chord, so each must point nearly as the curve does. */
	double max_turn =
		stroke && stroke->dash_count ? MAX(2 * FLATNESS / half_pixels, 0.002) : INFINITY;
	struct flattener flattener = {polyline, transform, half_pixels, max_turn,
	                              path->failed ? DRAWING_NO_MEMORY : DRAWING_OK};
	polyline->count = 0;
	for (size_t i = 0, first = 0; i < path->count; i++) {
		const struct path_segment *segment = &path->segments[i];
		if (!check_reach(&flattener, segment->to,
		                 segment->derived ? LIMIT_DERIVED : LIMIT_COORDINATE)) {
			break;
		}
		if (segment->type == SEGMENT_CLOSE) {
			polyline->nodes[first].closed = true;
			continue;
		}
		if (segment->type == SEGMENT_MOVE) {
			first = polyline->count;
		} else if (segment->type == SEGMENT_ARC ||
		           (segment->type == SEGMENT_CUBIC &&
		            check_reach(&flattener, segment->controls[0], LIMIT_COORDINATE) &&
		            check_reach(&flattener, segment->controls[1], LIMIT_COORDINATE))) {
			add_curve(&flattener, segment);
		}
		bool smooth = segment->tangent || (i + 1 < path->count && segment[1].tangent);
		if (!flattener.fault) {
			flattener.fault = polyline_append(
				polyline, (struct node){segment->to, .first = segment->type == SEGMENT_MOVE,
			                            .smooth = smooth});
		}
	}
	return flattener.fault;
}
