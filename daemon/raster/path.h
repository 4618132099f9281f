#pragma once

#include <stddef.h>

#include "raster/geometry.h"

struct budget;
struct path_segment;

/*
 * Lines and curves in a shape's own coordinates. Building never fails on the spot: a path that
 * ran out of memory remembers, and fails the drawing that it is added to.
 */
struct path {
	struct budget *budget;
	struct path_segment *segments;
	size_t count, capacity;
	struct point start, current;
	bool failed;
};

void path_init(struct path *path, struct budget *budget);
void path_finish(struct path *path);

/* Empties it. A modest amount of memory is kept for the next segments. */
void path_reset(struct path *path);

void path_move_to(struct path *path, struct point to);
void path_line_to(struct path *path, struct point to);
void path_quad_to(struct path *path, struct point control, struct point to);
void path_cubic_to(struct path *path, struct point first, struct point second, struct point to);
/* SVG's elliptical arc. */
void path_arc_to(struct path *path, struct point radii, double rotation_degrees, bool large,
                 bool sweep, struct point to);
void path_close(struct path *path);

/*
 * Part of a circle, joined by a line to an open subpath, or else starting one. 0 degrees points
 * to -y and 90 to +x. The sweep may be negative.
 */
void path_add_arc(struct path *path, struct point center, double radius, double start_degrees,
                  double sweep_degrees);
void path_add_ellipse(struct path *path, struct point center, struct point radii);
void path_add_rect(struct path *path, struct rect rect, double radius);

/* Tight around the curves, not their control points. */
struct rect path_bounds(const struct path *path);
