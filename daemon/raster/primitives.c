/* Rectangles and circles, each sent the cheapest way that gives the right pixels. */

#include "raster/outline.h"
#include "raster/rasterizer.h"
#include "raster/rounded.h"
#include "raster/segment.h"
#include "raster/subpixel.h"

/* A tighter curve bends too much within a pixel for a distance to stand in for its coverage. */
#define MIN_DISTANCE_RADIUS 3

static void paint_box(const struct shape *shape, const struct surface *to,
                      struct rasterizer *rasterizer) {
	struct surface window = surface_window(to, shape->bounds);
	surface_prefetch(&window);
	shader_fill(shape_shader(shape), &window, 255);
}

static void add_outside(struct region *damage, struct box box, struct box hole) {
	if (box_empty(hole)) {
		region_add(damage, box);
		return;
	}
	region_add(damage, (struct box){box.x0, box.y0, box.x1, hole.y0});
	region_add(damage, (struct box){box.x0, hole.y0, hole.x0, hole.y1});
	region_add(damage, (struct box){hole.x1, hole.y0, box.x1, hole.y1});
	region_add(damage, (struct box){box.x0, hole.y1, box.x1, box.y1});
}

static void compare_boxes(const struct shape *before, const struct shape *after,
                          struct region *damage) {
	struct box both = box_intersect(before->bounds, after->bounds);
	add_outside(damage, before->bounds, both);
	add_outside(damage, after->bounds, both);
}

static const struct shape_type box_type = {.paint = paint_box, .compare = compare_boxes};

void drawing_add_cover(struct drawing *drawing, const struct pen *pen) {
	shape_add(drawing, pen, &box_type, drawing->screen, NULL, 0);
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

/* False if a side is not on a border between pixels, and that would show. */
static bool add_as_box(struct drawing *drawing, const struct pen *pen, struct rect rect) {
	struct point far = {rect.x + rect.w, rect.y + rect.h};
	struct subpoint a = subpoint_of(matrix_apply(pen->transform, (struct point){rect.x, rect.y}),
	                                pen->snap, pen->y_up);
	struct subpoint b = subpoint_of(matrix_apply(pen->transform, far), pen->snap, pen->y_up);
	if (!pen->aliased && (a.x | a.y | b.x | b.y) % SUBPIXELS) {
		return false;
	}
	struct subpoint low = {MIN(a.x, b.x), MIN(a.y, b.y)}, high = {MAX(a.x, b.x), MAX(a.y, b.y)};
	shape_add(drawing, pen, &box_type, centers_between(low, high, pen->y_up), NULL, 0);
	return true;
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
	struct point anchor = matrix_apply(pen->transform, (struct point){rect.x, rect.y});
	struct rect on_screen = matrix_apply_rect(pen->transform, rect);
	bool upright = keeps_upright(pen->transform);
	if (!check_reach(drawing, anchor, on_screen) ||
	    (upright && radius <= 0 && feather <= 0 && add_as_box(drawing, pen, rect))) {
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
