#include "raster/stroke.h"
#include "raster/inked.h"

#include "raster/rasterizer.h"
#include "raster/segment.h"

#define MITER_LIMIT 4

struct leg {
	struct point heading; /* A unit vector. */
	double length;
};

static inline struct leg leg_between(const struct node *from, const struct node *to) {
	struct point step = point_subtract(to->at, from->at);
	double length = point_length(step);
	return (struct leg){point_scale(step, 1 / length), length};
}

/* To the side being traced: the left, on a screen with y down. */
static struct point aside(const struct stroker *stroker, struct point heading) {
	return (struct point){heading.y * stroker->half, -heading.x * stroker->half};
}

static inline void emit(struct stroker *stroker, struct point from, struct point offset) {
	outline_add(&stroker->outline, point_add(from, offset));
}

/* The points strictly inside a clockwise turn of `radius` about `center`. */
static void add_round(struct stroker *stroker, struct point center, struct point radius,
                      double radians) {
	int steps = (int)ceil(radians / stroker->round_radians);
	if (steps < 2) {
		return;
	}
	double sine = sin(radians / steps), cosine = cos(radians / steps);
	for (int i = 1; i < steps; i++) {
		radius = (struct point){radius.x * cosine - radius.y * sine,
		                        radius.x * sine + radius.y * cosine};
		emit(stroker, center, radius);
	}
}

static void add_cap(struct stroker *stroker, struct point end, struct point heading) {
	struct point side = aside(stroker, heading);
	if (stroker->stroke->cap == CAP_SQUARE) {
		end = point_along(end, heading, stroker->half);
	}
	emit(stroker, end, side);
	if (stroker->stroke->cap == CAP_ROUND) {
		add_round(stroker, end, side, M_PI);
	}
	emit(stroker, end, point_scale(side, -1));
}

/* Whether the two sides can simply run on to the point where they meet. */
static inline bool sides_meet(const struct stroker *stroker, enum line_join join, double sine,
                              double cosine, double shorter_leg) {
	if (sine < 0) {
		/* On the inside, that point must take no more than half of either leg. */
		return -sine * stroker->half <= (1 + cosine) * shorter_leg / 2 && cosine > -0.9999;
	}
	if (join == JOIN_MITER) {
		return 1 + cosine >= 2.0 / (MITER_LIMIT * MITER_LIMIT);
	}
	return cosine > 0 && sine < stroker->round_radians * 0.7;
}

static void add_open_join(struct stroker *stroker, struct point at, struct point in,
                          struct point out, enum line_join join) {
	double sine = point_cross(in, out);
	struct point before = aside(stroker, in);
	emit(stroker, at, before);
	if (sine < 0) {
		outline_add(&stroker->outline, at);
	} else if (join == JOIN_ROUND) {
		add_round(stroker, at, before, atan2(fabs(sine), point_dot(in, out)));
	}
	emit(stroker, at, aside(stroker, out));
}

static inline __attribute__((always_inline)) void
add_join(struct stroker *stroker, const struct node *node, struct leg in, struct leg out) {
	double sine = point_cross(in.heading, out.heading), cosine = point_dot(in.heading, out.heading);
	enum line_join join = node->smooth ? JOIN_ROUND : stroker->stroke->join;
	if (sides_meet(stroker, join, sine, cosine, MIN(in.length, out.length))) {
		struct point sides = point_add(aside(stroker, in.heading), aside(stroker, out.heading));
		emit(stroker, node->at, point_scale(sides, 1 / (1 + cosine)));
	} else {
		add_open_join(stroker, node->at, in.heading, out.heading, join);
	}
}

/* One side, from `node` on in steps of 1 or -1. An open one ends with its cap. */
static void add_side(struct stroker *stroker, const struct node *node, size_t count, ptrdiff_t step,
                     bool closed) {
	const struct node *first = node;
	struct leg opening = leg_between(node, node + step), in = opening;
	node += step;
	for (size_t i = 2; i < count && !stroker->outline.drawing->fault; i++, node += step) {
		struct leg out = leg_between(node, node + step);
		add_join(stroker, node, in, out);
		in = out;
	}
	if (closed) {
		struct leg home = leg_between(node, first);
		add_join(stroker, node, in, home);
		add_join(stroker, first, home, opening);
		outline_close(&stroker->outline);
	} else {
		add_cap(stroker, node->at, in.heading);
	}
}

static bool coincide(const struct stroker *stroker, const struct node *a, const struct node *b) {
	return fabs(a->at.x - b->at.x) + fabs(a->at.y - b->at.y) <= stroker->shortest;
}

static size_t drop_repeats(const struct stroker *stroker, struct node *nodes, size_t count,
                           bool closed) {
	size_t kept = 1;
	for (size_t i = 1; i < count; i++) {
		if (coincide(stroker, &nodes[i], &nodes[kept - 1])) {
			nodes[kept - 1].smooth &= nodes[i].smooth;
		} else {
			nodes[kept++] = nodes[i];
		}
	}
	while (closed && kept > 1 && coincide(stroker, &nodes[kept - 1], &nodes[0])) {
		kept--;
	}
	return kept;
}

void stroker_add(struct stroker *stroker, struct node *nodes, size_t count, bool closed,
                 struct point heading) {
	count = drop_repeats(stroker, nodes, count, closed);
	if (count > 1) {
		add_side(stroker, nodes, count, 1, closed);
		add_side(stroker, nodes + count - 1, count, -1, closed);
	} else if (stroker->stroke->cap != CAP_BUTT) {
		add_cap(stroker, nodes->at, heading);
		add_cap(stroker, nodes->at, point_scale(heading, -1));
	}
	outline_close(&stroker->outline);
}

static void add_solid(struct stroker *stroker, struct polyline *flat) {
	for (size_t first = 0, end; first < flat->count && !stroker->outline.drawing->fault;
	     first = end) {
		end = polyline_subpath_end(flat, first);
		bool closed = flat->nodes[first].closed;
		if (end - first > 1 || closed) {
			stroker_add(stroker, flat->nodes + first, end - first, closed, (struct point){1, 0});
		}
	}
}

static void snap_nodes(struct polyline *flat, const struct pen *pen, struct matrix inverse) {
	for (size_t i = 0; i < flat->count; i++) {
		struct point on_screen = matrix_apply(pen->transform, flat->nodes[i].at);
		flat->nodes[i].at =
			matrix_apply(inverse, subpoint_to_point(subpoint_of(on_screen, true, pen->y_up)));
	}
}

void drawing_add_stroke(struct drawing *drawing, const struct pen *pen, const struct path *path,
                        const struct stroke *stroke) {
	struct polyline *flat = &drawing->rasterizer->flat;
	double stretch = matrix_stretch(pen->transform);
	if (drawing->fault || stroke->thickness <= 0) {
		return;
	}
	struct stroker stroker;
	stroker.stroke = stroke;
	/* An ink has no paler shade in which to draw a line thinner than a pixel. */
	stroker.half =
		(drawing->palette ? fmax(stroke->thickness, 1 / stretch) : stroke->thickness) / 2;
	stroker.round_radians = flat_radians(stroker.half * stretch);
	stroker.shortest = MAX(1e-6 / stretch, 1e-100);
	drawing->fault = stroke->thickness * stretch <= LIMIT_COORDINATE
	                     ? polyline_flatten(flat, path, pen->transform, stroke)
	                     : DRAWING_TOO_FAR;
	size_t offset = drawing->used_bytes;
	outline_begin(&stroker.outline, drawing, pen, FILL_NONZERO, false);
	struct matrix inverse;
	if (!drawing->fault && matrix_invert(pen->transform, &inverse)) {
		if (pen->snap) {
			snap_nodes(flat, pen, inverse);
		}
		if (stroke_is_dashed(stroke)) {
			stroker_add_dashed(&stroker, flat, &drawing->rasterizer->dash);
		} else {
			add_solid(&stroker, flat);
		}
	}
	outline_end(&stroker.outline);
	inked_make_crisp(drawing, offset);
}
