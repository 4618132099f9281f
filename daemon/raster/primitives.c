/* Rectangles and circles, each sent the cheapest way that gives the right pixels. */

#include "raster/box.h"
#include "raster/inked.h"
#include "raster/outline.h"
#include "raster/rasterizer.h"
#include "raster/rounded.h"
#include "raster/segment.h"
#include "raster/subpixel.h"

/* A rectangle that is no thicker than this is a line. */
#define RULE_PIXELS 3
/* A tighter curve bends too much within a pixel for a distance to stand in for its coverage. */
#define MIN_DISTANCE_RADIUS 3

void drawing_add_cover(struct drawing *drawing, const struct pen *pen) {
	box_add(drawing, pen, drawing->screen);
}

static bool keeps_upright(struct matrix m) {
	return (m.b == 0 && m.c == 0) || (m.a == 0 && m.d == 0);
}

/* How much every length grows, or 0 if the matrix does not keep circles round. */
static double even_scale(struct matrix m) {
	if (m.b == 0 && m.c == 0) {
		return fabs(m.a) == fabs(m.d) ? fabs(m.a) : 0;
	}
	bool even = (m.a == m.d && m.b == -m.c) || (m.a == -m.d && m.b == m.c);
	return even ? point_length((struct point){m.a, m.b}) : 0;
}

static bool suits_floats(struct rect rect) {
	return point_within((struct point){rect.x, rect.y}, ROUNDED_MAX_PIXELS) &&
	       point_within((struct point){rect.x + rect.w, rect.y + rect.h}, ROUNDED_MAX_PIXELS);
}

static bool check_reach(struct drawing *drawing, struct point anchor, struct rect on_screen) {
	if (!point_within(anchor, LIMIT_COORDINATE) ||
	    !point_within((struct point){on_screen.x, on_screen.y}, LIMIT_DERIVED) ||
	    !point_within((struct point){on_screen.x + on_screen.w, on_screen.y + on_screen.h},
	                  LIMIT_DERIVED)) {
		drawing_fail(drawing, DRAWING_TOO_FAR);
	}
	return !drawing->fault;
}

/* Most rectangles are given in whole pixels, and need no rounding. */
static bool find_whole_box(const struct pen *pen, const struct rect *rect, struct box *box) {
	const struct matrix *m = &pen->transform;
	double x = rect->x + m->e, y = rect->y + m->f;
	if (!matrix_is_translation(*m) || pen->snap ||
	    !(fabs(x) + fabs(y) + fabs(rect->w) + fabs(rect->h) <= LIMIT_COORDINATE)) {
		return false;
	}
	int left = (int)x, top = (int)y, width = (int)rect->w, height = (int)rect->h;
	*box = (struct box){left, top, left + width, top + height};
	return (width | height) >= 0 && left == x && top == y && width == rect->w && height == rect->h;
}

static void add_as_box(struct drawing *drawing, const struct pen *pen, struct rect rect) {
	struct box whole;
	if (find_whole_box(pen, &rect, &whole)) {
		box_add(drawing, pen, whole);
		return;
	}
	struct point near = matrix_apply(pen->transform, (struct point){rect.x, rect.y});
	struct point far =
		matrix_apply(pen->transform, (struct point){rect.x + rect.w, rect.y + rect.h});
	if (!point_within(near, LIMIT_COORDINATE) || !point_within(far, LIMIT_DERIVED)) {
		drawing_fail(drawing, DRAWING_TOO_FAR);
		return;
	}
	struct subpoint a = subpoint_of(near, pen->snap, pen->y_up),
					b = subpoint_of(far, pen->snap, pen->y_up);
	struct subpoint low = {MIN(a.x, b.x), MIN(a.y, b.y)}, high = {MAX(a.x, b.x), MAX(a.y, b.y)};
	if (!pen->aliased && (a.x | a.y | b.x | b.y) % SUBPIXELS) {
		box_add_soft(drawing, pen, low, high);
	} else {
		box_add(drawing, pen, centers_between(low, high, pen->y_up));
	}
}

static void add_corners(struct drawing *drawing, const struct pen *pen, struct rect rect) {
	struct outline_builder builder;
	outline_begin(&builder, drawing, pen, FILL_NONZERO, pen->snap);
	outline_add(&builder, (struct point){rect.x, rect.y});
	outline_add(&builder, (struct point){rect.x + rect.w, rect.y});
	outline_add(&builder, (struct point){rect.x + rect.w, rect.y + rect.h});
	outline_add(&builder, (struct point){rect.x, rect.y + rect.h});
	outline_close(&builder);
	outline_end(&builder);
}

void drawing_add_rect(struct drawing *drawing, const struct pen *pen, struct rect rect,
                      double radius, double feather, enum falloff falloff) {
	bool upright = keeps_upright(pen->transform);
	if (upright && radius <= 0 && feather <= 0) {
		size_t offset = drawing->used_bytes;
		add_as_box(drawing, pen, rect);
		if (drawing->palette &&
		    fmin(fabs(rect.w * pen->transform.a), fabs(rect.h * pen->transform.d)) <= RULE_PIXELS) {
			inked_make_crisp(drawing, offset);
		}
		return;
	}
	struct point anchor = matrix_apply(pen->transform, (struct point){rect.x, rect.y});
	struct rect on_screen = matrix_apply_rect(pen->transform, rect);
	if (!check_reach(drawing, anchor, on_screen)) {
		return;
	}
	rect = matrix_apply_rect(MATRIX_IDENTITY, rect);
	radius = CLAMP(radius, 0, MIN(rect.w, rect.h) / 2);
	double scale = upright && suits_floats(on_screen) ? even_scale(pen->transform) : 0;
	if (feather > 0 ? feather * scale > 0
	                : !pen->aliased && radius * scale >= MIN_DISTANCE_RADIUS) {
		rounded_add(drawing, pen, on_screen, radius * scale, feather * scale, falloff);
	} else if (feather > 0) {
		rounded_add_transformed(drawing, pen, rect, radius, feather, falloff);
	} else if (radius == 0) {
		add_corners(drawing, pen, rect);
	} else {
		struct path *path = &drawing->rasterizer->path;
		path_reset(path);
		path_add_rect(path, rect, radius);
		drawing_add_fill(drawing, pen, path, FILL_NONZERO);
	}
}

static struct rect square_around(struct point center, double half) {
	return (struct rect){center.x - half, center.y - half, 2 * half, 2 * half};
}

void drawing_add_circle(struct drawing *drawing, const struct pen *pen, struct point center,
                        double radius, double feather, enum falloff falloff) {
	struct point at = matrix_apply(pen->transform, center);
	double scale = even_scale(pen->transform);
	struct rect on_screen = scale > 0
	                            ? square_around(at, radius * scale)
	                            : matrix_apply_rect(pen->transform, square_around(center, radius));
	if (!check_reach(drawing, at, on_screen) || radius <= 0) {
		return;
	}
	bool by_distance =
		feather > 0 ? feather * scale > 0 : !pen->aliased && radius * scale >= MIN_DISTANCE_RADIUS;
	if (by_distance && suits_floats(on_screen)) {
		rounded_add(drawing, pen, on_screen, radius * scale, feather * scale, falloff);
	} else if (feather > 0) {
		rounded_add_transformed(drawing, pen, square_around(center, radius), radius, feather,
		                        falloff);
	} else if (pen->aliased && scale > 0) {
		disc_add(drawing, pen, at, radius * scale);
	} else {
		struct path *path = &drawing->rasterizer->path;
		path_reset(path);
		path_add_ellipse(path, center, (struct point){radius, radius});
		drawing_add_fill(drawing, pen, path, FILL_NONZERO);
	}
}
