#pragma once

#include "raster/path.h"

enum segment_type {
	SEGMENT_MOVE,
	SEGMENT_LINE,
	SEGMENT_CUBIC,
	SEGMENT_ARC,
	SEGMENT_CLOSE,
};

/* It starts where the one before ends. Every subpath opens with a move. */
struct path_segment {
	enum segment_type type;
	bool derived; /* Its end was worked out, not given. */
	bool tangent; /* It meets both of its neighbours with no corner, and so has no cap or join. */
	struct point to;
	union {
		struct point controls[2];
		/* center + u cos t + v sin t, with t from 0 up to `radians`. */
		struct {
			struct point center, u, v;
			double radians;
		} arc;
	};
};

/* A point of a cubic or an arc, with t from 0 to 1. */
struct point segment_at(const struct path_segment *segment, double t);

static inline struct point point_add(struct point a, struct point b) {
	return (struct point){a.x + b.x, a.y + b.y};
}

static inline struct point point_subtract(struct point a, struct point b) {
	return (struct point){a.x - b.x, a.y - b.y};
}

static inline struct point point_scale(struct point p, double factor) {
	return (struct point){p.x * factor, p.y * factor};
}

/* from + step * amount */
static inline struct point point_along(struct point from, struct point step, double amount) {
	return point_add(from, point_scale(step, amount));
}

static inline double point_dot(struct point a, struct point b) {
	return a.x * b.x + a.y * b.y;
}

static inline double point_cross(struct point a, struct point b) {
	return a.x * b.y - a.y * b.x;
}

static inline double point_length(struct point p) {
	return sqrt(point_dot(p, p));
}

static inline bool point_equal(struct point a, struct point b) {
	return a.x == b.x && a.y == b.y;
}

/* The most that a matrix stretches any length. */
static inline double matrix_stretch(struct matrix m) {
	return (point_length((struct point){m.a + m.d, m.b - m.c}) +
	        point_length((struct point){m.a - m.d, m.b + m.c})) /
	       2;
}
