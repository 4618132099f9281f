#include "raster/path.h"

#include "base/budget.h"
#include "raster/segment.h"

#define KEPT_SEGMENTS 2048

void path_init(struct path *path, struct budget *budget) {
	*path = (struct path){.budget = budget};
}

void path_finish(struct path *path) {
	budget_free(path->segments);
	path_init(path, path->budget);
}

void path_reset(struct path *path) {
	if (path->capacity > KEPT_SEGMENTS) {
		path_finish(path);
	}
	path->count = 0;
	path->start = path->current = (struct point){0, 0};
	path->failed = false;
}

/* NULL when out of memory. */
static inline struct path_segment *append(struct path *path, enum segment_type type,
                                          struct point to, bool derived) {
	path->current = to;
	if (path->failed || (path->count == path->capacity &&
	                     !budget_reserve(path->budget, &path->segments, &path->capacity,
	                                     path->count + 8, sizeof *path->segments))) {
		path->failed = true;
		return NULL;
	}
	struct path_segment *segment = &path->segments[path->count++];
	segment->type = type;
	segment->derived = derived;
	segment->tangent = false;
	segment->to = to;
	return segment;
}

static bool is_open(const struct path *path) {
	return path->count && path->segments[path->count - 1].type != SEGMENT_CLOSE;
}

static void move(struct path *path, struct point to, bool derived) {
	path->start = to;
	append(path, SEGMENT_MOVE, to, derived);
}

static inline struct path_segment *draw(struct path *path, enum segment_type type, struct point to,
                                        bool derived) {
	if (!is_open(path)) {
		move(path, path->current, true);
	}
	return append(path, type, to, derived);
}

void path_move_to(struct path *path, struct point to) {
	move(path, to, false);
}

void path_line_to(struct path *path, struct point to) {
	draw(path, SEGMENT_LINE, to, false);
}

void path_quad_to(struct path *path, struct point control, struct point to) {
	struct point from = path->current;
	path_cubic_to(path, point_along(from, point_subtract(control, from), 2.0 / 3),
	              point_along(to, point_subtract(control, to), 2.0 / 3), to);
}

void path_cubic_to(struct path *path, struct point first, struct point second, struct point to) {
	struct path_segment *segment = draw(path, SEGMENT_CUBIC, to, false);
	if (segment) {
		segment->controls[0] = first;
		segment->controls[1] = second;
	}
}

void path_close(struct path *path) {
	if (is_open(path)) {
		append(path, SEGMENT_CLOSE, path->start, true);
	}
}

static void draw_arc(struct path *path, struct point center, struct point u, struct point v,
                     double radians, struct point to, bool derived) {
	struct path_segment *segment = draw(path, SEGMENT_ARC, to, derived);
	if (segment) {
		segment->arc.center = center;
		segment->arc.u = u;
		segment->arc.v = radians < 0 ? point_scale(v, -1) : v;
		segment->arc.radians = fabs(radians);
	}
}

static void mark_tangent(struct path *path) {
	if (!path->failed) {
		path->segments[path->count - 1].tangent = true;
	}
}

static struct point quarter_turn(struct point p) {
	return (struct point){-p.y, p.x};
}

/* Solved where the ellipse is the unit circle and the chord's middle is the origin. */
void path_arc_to(struct path *path, struct point radii, double rotation_degrees, bool large,
                 bool sweep, struct point to) {
	struct point from = path->current;
	if (point_equal(from, to)) {
		return;
	}
	struct matrix to_unit,
		axes = matrix_then(matrix_scaling(fabs(radii.x), fabs(radii.y)),
	                       matrix_rotation(rotation_degrees, (struct point){0, 0}));
	struct point half = point_scale(point_subtract(from, to), 0.5);
	struct point start =
		matrix_invert(axes, &to_unit) ? matrix_apply(to_unit, half) : (struct point){0, 0};
	double sine = point_length(start);
	if (!(sine > 1e-9 && sine < 1e100)) {
		path_line_to(path, to);
		return;
	}
	if (sine > 1) {
		axes = matrix_then(axes, matrix_scaling(sine, sine));
		start = point_scale(start, 1 / sine);
		sine = 1;
	}
	double offset = sqrt(1 - sine * sine) / sine;
	struct point radius =
		point_along(start, quarter_turn(start), large == sweep ? -offset : offset);
	double radians = large ? 2 * (M_PI - asin(sine)) : 2 * asin(sine);
	struct point u = matrix_apply(axes, radius);
	draw_arc(path, point_subtract(from, u), u, matrix_apply(axes, quarter_turn(radius)),
	         sweep ? radians : -radians, to, false);
}

static struct point clock_hand(double degrees, double radius) {
	double radians = fmod(degrees, 360) * M_PI / 180;
	return (struct point){radius * sin(radians), -radius * cos(radians)};
}

void path_add_arc(struct path *path, struct point center, double radius, double start_degrees,
                  double sweep_degrees) {
	sweep_degrees = CLAMP(sweep_degrees, -360, 360);
	struct point u = clock_hand(start_degrees, radius);
	struct point end =
		fabs(sweep_degrees) == 360 ? u : clock_hand(start_degrees + sweep_degrees, radius);
	if (is_open(path)) {
		draw(path, SEGMENT_LINE, point_add(center, u), true);
	} else {
		move(path, point_add(center, u), true);
	}
	draw_arc(path, center, u, quarter_turn(u), sweep_degrees * M_PI / 180, point_add(center, end),
	         true);
}

void path_add_ellipse(struct path *path, struct point center, struct point radii) {
	struct point u = {radii.x, 0}, v = {0, radii.y};
	move(path, point_add(center, u), true);
	draw_arc(path, center, u, v, 2 * M_PI, path->start, true);
	mark_tangent(path);
	path_close(path);
}

void path_add_rect(struct path *path, struct rect rect, double radius) {
	double x0 = MIN(rect.x, rect.x + rect.w), x1 = MAX(rect.x, rect.x + rect.w);
	double y0 = MIN(rect.y, rect.y + rect.h), y1 = MAX(rect.y, rect.y + rect.h);
	radius = CLAMP(radius, 0, MIN(x1 - x0, y1 - y0) / 2);
	const struct point corners[] = {{x1, y0}, {x1, y1}, {x0, y1}, {x0, y0}};
	struct point ahead = {radius, 0};
	move(path, point_add(corners[3], ahead), true);
	for (int i = 0; i < 4; i++) {
		struct point turned = quarter_turn(ahead), start = point_subtract(corners[i], ahead);
		draw(path, SEGMENT_LINE, start, true);
		if (radius > 0) {
			draw_arc(path, point_add(start, turned), point_scale(turned, -1), ahead, M_PI / 2,
			         point_add(corners[i], turned), true);
			mark_tangent(path);
		}
		ahead = turned;
	}
	path_close(path);
}

struct point segment_at(const struct path_segment *segment, double t) {
	if (segment->type == SEGMENT_ARC) {
		double radians = t * segment->arc.radians;
		return point_along(point_along(segment->arc.center, segment->arc.u, cos(radians)),
		                   segment->arc.v, sin(radians));
	}
	double s = 1 - t;
	struct point sum = point_scale(segment[-1].to, s * s * s);
	sum = point_along(sum, segment->controls[0], 3 * s * s * t);
	sum = point_along(sum, segment->controls[1], 3 * s * t * t);
	return point_along(sum, segment->to, t * t * t);
}

static double coordinate(struct point point, int axis) {
	return axis ? point.y : point.x;
}

/* Where a curve turns back along an axis. Values that are not between 0 and 1 mean nowhere. */
static void find_turns(const struct path_segment *segment, int axis, double turns[2]) {
	if (segment->type == SEGMENT_ARC) {
		double radians = atan2(coordinate(segment->arc.v, axis), coordinate(segment->arc.u, axis));
		turns[0] = (radians + M_PI) / segment->arc.radians;
		turns[1] = (radians < 0 ? radians + 2 * M_PI : radians) / segment->arc.radians;
		return;
	}
	double first = coordinate(point_subtract(segment->controls[0], segment[-1].to), axis);
	double middle = coordinate(point_subtract(segment->controls[1], segment->controls[0]), axis);
	double last = coordinate(point_subtract(segment->to, segment->controls[1]), axis);
	double a = first - 2 * middle + last, b = middle - first;
	double q = -(b + copysign(sqrt(b * b - a * first), b));
	turns[0] = q / a;
	turns[1] = first / q;
}

static void include(struct point *low, struct point *high, struct point point) {
	*low = (struct point){MIN(low->x, point.x), MIN(low->y, point.y)};
	*high = (struct point){MAX(high->x, point.x), MAX(high->y, point.y)};
}

struct rect path_bounds(const struct path *path) {
	struct point low = path->count ? path->segments[0].to : (struct point){0, 0}, high = low;
	for (size_t i = 0; i < path->count; i++) {
		const struct path_segment *segment = &path->segments[i];
		include(&low, &high, segment->to);
		if (segment->type != SEGMENT_CUBIC && segment->type != SEGMENT_ARC) {
			continue;
		}
		double turns[4];
		find_turns(segment, 0, turns);
		find_turns(segment, 1, turns + 2);
		for (size_t j = 0; j < ARRAY_LENGTH(turns); j++) {
			if (turns[j] > 0 && turns[j] < 1) {
				include(&low, &high, segment_at(segment, turns[j]));
			}
		}
	}
	return (struct rect){low.x, low.y, high.x - low.x, high.y - low.y};
}
