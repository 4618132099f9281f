#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "protocol/macros.h"

struct point {
	double x, y;
};

/* A rectangle in a shape's own coordinates. */
struct rect {
	double x, y, w, h;
};

/* A move by whole pixels. */
struct offset {
	int x, y;
};

/* Whole pixels, half-open: x0 <= x < x1. */
struct box {
	int x0, y0, x1, y1;
};

/* As in SVG: x' = a x + c y + e, and y' = b x + d y + f. */
struct matrix {
	double a, b, c, d, e, f;
};

#define MATRIX_IDENTITY ((struct matrix){1, 0, 0, 1, 0, 0})

static inline int box_width(struct box box) {
	return box.x1 - box.x0;
}

static inline int box_height(struct box box) {
	return box.y1 - box.y0;
}

static inline bool box_empty(struct box box) {
	return box.x0 >= box.x1 || box.y0 >= box.y1;
}

static inline int64_t box_area(struct box box) {
	return box_empty(box) ? 0 : (int64_t)box_width(box) * box_height(box);
}

static inline bool box_equal(struct box a, struct box b) {
	return a.x0 == b.x0 && a.y0 == b.y0 && a.x1 == b.x1 && a.y1 == b.y1;
}

static inline bool box_has_pixel(struct box box, int x, int y) {
	return x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;
}

static inline bool box_contains(struct box outer, struct box inner) {
	return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 &&
	       outer.y1 >= inner.y1;
}

static inline struct box box_intersect(struct box a, struct box b) {
	return (struct box){MAX(a.x0, b.x0), MAX(a.y0, b.y0), MIN(a.x1, b.x1), MIN(a.y1, b.y1)};
}

static inline struct box box_union(struct box a, struct box b) {
	if (box_empty(a) || box_empty(b)) {
		return box_empty(a) ? b : a;
	}
	return (struct box){MIN(a.x0, b.x0), MIN(a.y0, b.y0), MAX(a.x1, b.x1), MAX(a.y1, b.y1)};
}

static inline struct rect rect_from_box(struct box box) {
	return (struct rect){box.x0, box.y0, box_width(box), box_height(box)};
}

static inline struct point rect_center(struct rect rect) {
	return (struct point){rect.x + rect.w / 2, rect.y + rect.h / 2};
}

static inline struct rect rect_inflate(struct rect rect, double margin) {
	return (struct rect){rect.x - margin, rect.y - margin, rect.w + 2 * margin,
	                     rect.h + 2 * margin};
}

static inline struct matrix matrix_translation(double x, double y) {
	return (struct matrix){1, 0, 0, 1, x, y};
}

static inline struct matrix matrix_scaling(double x, double y) {
	return (struct matrix){x, 0, 0, y, 0, 0};
}

static inline struct point matrix_apply(struct matrix m, struct point p) {
	return (struct point){m.a * p.x + m.c * p.y + m.e, m.b * p.x + m.d * p.y + m.f};
}

/* Applies `first`, and then `second`. */
static inline struct matrix matrix_then(struct matrix first, struct matrix second) {
	struct point shift = matrix_apply(second, (struct point){first.e, first.f});
	return (struct matrix){
		second.a * first.a + second.c * first.b,
		second.b * first.a + second.d * first.b,
		second.a * first.c + second.c * first.d,
		second.b * first.c + second.d * first.d,
		shift.x,
		shift.y,
	};
}

static inline bool matrix_is_translation(struct matrix m) {
	return m.a == 1 && m.b == 0 && m.c == 0 && m.d == 1;
}

/* Clockwise on the screen, about `center`. */
struct matrix matrix_rotation(double degrees, struct point center);

/* False when the matrix flattens the plane. */
bool matrix_invert(struct matrix m, struct matrix *inverse);

/* The smallest upright rectangle that holds the transformed one. */
struct rect matrix_apply_rect(struct matrix m, struct rect rect);

/* The pixels that a rectangle touches. Any value is safe: far edges are pulled in. */
struct box box_around(struct rect rect);
