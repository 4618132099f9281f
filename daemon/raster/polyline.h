#pragma once

#include "raster/drawing.h"

/* How far a flattened curve may stray from the true one, in pixels. */
#define FLATNESS 0.04

struct node {
	struct point at;
	bool first;  /* It starts a subpath. */
	bool closed; /* On the first: the subpath returns to it. */
	bool smooth; /* It lies inside a curve, so it is no corner. */
};

/* A path as straight lines, still in the shape's own coordinates. */
struct polyline {
	struct budget *budget;
	struct node *nodes;
	size_t count, capacity;
};

/* Makes room for one more node in a full one. Refuses to pass LIMIT_POINTS. */
enum drawing_fault polyline_grow(struct polyline *polyline);

static inline enum drawing_fault polyline_append(struct polyline *polyline, struct node node) {
	enum drawing_fault fault =
		polyline->count < polyline->capacity ? DRAWING_OK : polyline_grow(polyline);
	if (!fault) {
		polyline->nodes[polyline->count++] = node;
	}
	return fault;
}

/* Replaces its contents. `stroke` is the one that will follow it, or NULL for a fill. */
enum drawing_fault polyline_flatten(struct polyline *polyline, const struct path *path,
                                    struct matrix transform, const struct stroke *stroke);

/* The index after the subpath that starts at `first`. */
static inline size_t polyline_subpath_end(const struct polyline *polyline, size_t first) {
	size_t end = first + 1;
	while (end < polyline->count && !polyline->nodes[end].first) {
		end++;
	}
	return end;
}

/* The widest angle whose chord stays within FLATNESS of a circle. */
static inline double flat_radians(double radius_pixels) {
	return MIN(sqrt(8 * FLATNESS / radius_pixels), M_PI / 4);
}
