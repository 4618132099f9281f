#include "raster/outline.h"

#include <stdlib.h>

#include "raster/rasterizer.h"

/* A stroke's outline has several points for each of the path's, and more for round joins. */
#define MAX_OUTLINE_POINTS (16 * LIMIT_POINTS)

/* A point is work, even off the screen: about as much as this many pixels. */
#define POINT_PIXELS 8
#define FEW_EDGES 32
#define PIECES_OF_CLIPPED_EDGE 3

static inline void include_point(struct subpoint *least, struct subpoint *most,
                                 struct subpoint point) {
	*least = (struct subpoint){MIN(least->x, point.x), MIN(least->y, point.y)};
	*most = (struct subpoint){MAX(most->x, point.x), MAX(most->y, point.y)};
}

static void include(struct subpoint *least, struct subpoint *most, struct edge edge) {
	include_point(least, most, edge.from);
	include_point(least, most, edge.to);
}

static struct box box_touched(struct subpoint least, struct subpoint most) {
	return (struct box){least.x >> 8, least.y >> 8, (most.x + SUBPIXELS - 1) >> 8,
	                    (most.y + SUBPIXELS - 1) >> 8};
}

static bool edges_equal(struct edge a, struct edge b) {
	return a.from.x == b.from.x && a.from.y == b.from.y && a.to.x == b.to.x && a.to.y == b.to.y;
}

/* The edges that two outlines do not share form closed loops, and nothing changes outside those. */
static void compare(const struct shape *before, const struct shape *after, struct region *damage) {
	const struct outline *a = shape_body(before), *b = shape_body(after);
	size_t head = 0, tail = 0, shorter = MIN(a->edge_count, b->edge_count);
	if (a->even_odd == b->even_odd && a->aliased == b->aliased && a->y_up == b->y_up) {
		while (head < shorter && edges_equal(a->edges[head], b->edges[head])) {
			head++;
		}
		while (head + tail < shorter && edges_equal(a->edges[a->edge_count - 1 - tail],
		                                            b->edges[b->edge_count - 1 - tail])) {
			tail++;
		}
	}
	struct subpoint least = {INT32_MAX, INT32_MAX}, most = {INT32_MIN, INT32_MIN};
	for (size_t i = head; i + tail < a->edge_count; i++) {
		include(&least, &most, a->edges[i]);
	}
	for (size_t i = head; i + tail < b->edge_count; i++) {
		include(&least, &most, b->edges[i]);
	}
	region_add(damage, box_touched(least, most));
}

static const struct shape_type outline_type = {.paint = cells_paint, .compare = compare};

void outline_begin(struct outline_builder *builder, struct drawing *drawing, const struct pen *pen,
                   enum fill_rule rule, bool snap) {
	builder->drawing = drawing;
	builder->pen = pen;
	builder->rule = rule;
	builder->snap = snap;
	builder->low =
		(struct subpoint){drawing->screen.x0 * SUBPIXELS, drawing->screen.y0 * SUBPIXELS};
	builder->high =
		(struct subpoint){drawing->screen.x1 * SUBPIXELS, drawing->screen.y1 * SUBPIXELS};
	builder->least = (struct subpoint){INT32_MAX, INT32_MAX};
	builder->most = (struct subpoint){INT32_MIN, INT32_MIN};
	builder->points = builder->waiting_count = 0;
	builder->in_loop = false;
	shape_begin(drawing, pen, &outline_type);
	shape_add_shader(drawing, pen, &pen->paint);
	shape_extend(drawing, sizeof(struct outline));
}

/* Returns the place for the next edge. A horizontal edge is written too, and then overwritten. */
static inline struct edge *keep(struct edge *edge, struct subpoint from, struct subpoint to) {
	*edge = (struct edge){from, to};
	return edge + (from.y != to.y);
}

/* The value on the line from (a0, b0) to (a1, b1) where the first coordinate is `a`. */
static int32_t intercept(int64_t a0, int64_t b0, int64_t a1, int64_t b1, int64_t a) {
	return (int32_t)(b0 + llround((double)(b1 - b0) * (double)(a - a0) / (double)(a1 - a0)));
}

/* What lies beside the screen still counts towards the winding, so it is pressed onto its side. */
static struct edge *keep_clipped(const struct outline_builder *builder, struct edge *edge,
                                 struct subpoint from, struct subpoint to) {
	struct subpoint low = builder->low, high = builder->high, ends[2] = {from, to}, inner[2];
	for (int i = 0; i < 2; i++) {
		ends[i].y = CLAMP(ends[i].y, low.y, high.y);
		ends[i].x = intercept(from.y, from.x, to.y, to.x, ends[i].y);
	}
	for (int i = 0; i < 2; i++) {
		inner[i] = (struct subpoint){CLAMP(ends[i].x, low.x, high.x), ends[i].y};
	}
	for (int i = 0; i < 2 && inner[0].x != inner[1].x; i++) {
		inner[i].y = intercept(ends[0].x, ends[0].y, ends[1].x, ends[1].y, inner[i].x);
	}
	edge = keep(edge, (struct subpoint){inner[0].x, ends[0].y}, inner[0]);
	edge = keep(edge, inner[0], inner[1]);
	return keep(edge, inner[1], (struct subpoint){inner[1].x, ends[1].y});
}

static inline bool on_screen(const struct outline_builder *builder, struct subpoint point) {
	return point.x >= builder->low.x && point.x <= builder->high.x && point.y >= builder->low.y &&
	       point.y <= builder->high.y;
}

static struct edge *keep_any(const struct outline_builder *builder, struct edge *edge,
                             struct subpoint from, struct subpoint to) {
	if (on_screen(builder, from) && on_screen(builder, to)) {
		return keep(edge, from, to);
	}
	if (from.y == to.y || MAX(from.y, to.y) <= builder->low.y ||
	    MIN(from.y, to.y) >= builder->high.y) {
		return edge;
	}
	/* Cutting an edge would round it, which the pixel-centre rule does not allow. */
	return builder->pen->aliased ? keep(edge, from, to) : keep_clipped(builder, edge, from, to);
}

/* Adds the edges between `count` points and the one after each. */
static void add_edges(struct outline_builder *builder, const struct subpoint *points,
                      size_t count) {
	struct subpoint least = points[count], most = least;
	for (size_t i = 0; i < count; i++) {
		include_point(&least, &most, points[i]);
	}
	bool is_inside = on_screen(builder, least) && on_screen(builder, most);
	size_t room = is_inside ? count : PIECES_OF_CLIPPED_EDGE * count;
	struct edge *first = shape_extend(builder->drawing, room * sizeof *first), *edge = first;
	if (!first) {
		return;
	}
	if (is_inside) {
		for (size_t i = 0; i < count; i++) {
			edge = keep(edge, points[i], points[i + 1]);
		}
		if (edge > first) {
			include(&builder->least, &builder->most, (struct edge){least, most});
		}
	} else {
		for (size_t i = 0; i < count; i++) {
			edge = keep_any(builder, edge, points[i], points[i + 1]);
		}
		for (const struct edge *kept = first; kept < edge; kept++) {
			include(&builder->least, &builder->most, *kept);
		}
	}
	shape_current(builder->drawing)->bytes -= (first + room - edge) * sizeof *edge;
}

/* Gives the waiting points their places on the screen. False after a fault. */
static bool place_waiting(struct outline_builder *builder, struct subpoint *out) {
	const struct matrix transform = builder->pen->transform;
	bool snap = builder->snap, y_up = builder->pen->y_up;
	size_t count = builder->waiting_count;
	builder->waiting_count = 0;
	for (size_t i = 0; i < count; i++) {
		struct point point = matrix_apply(transform, builder->waiting[i]);
		if (!point_within(point, 2 * LIMIT_DERIVED + 1)) {
			drawing_fail(builder->drawing, DRAWING_TOO_FAR);
			return false;
		}
		out[i] = subpoint_of(point, snap, y_up);
	}
	if ((builder->points += count) > MAX_OUTLINE_POINTS) {
		drawing_fail(builder->drawing, DRAWING_TOO_MANY_POINTS);
	}
	return !builder->drawing->fault;
}

static void take_waiting(struct outline_builder *builder, bool closes) {
	/* The waiting points go between the last point that was placed and the start of the loop. */
	struct subpoint points[OUTLINE_WAITING_POINTS + 2];
	size_t last = builder->waiting_count, first = !builder->in_loop;
	if (last < first || !place_waiting(builder, points + 1)) {
		return;
	}
	points[0] = builder->in_loop ? builder->current : (builder->start = points[1]);
	points[last + 1] = builder->start;
	builder->current = points[last];
	builder->in_loop = !closes;
	add_edges(builder, points + first, last + closes - first);
}

void outline_flush(struct outline_builder *builder) {
	take_waiting(builder, false);
}

void outline_close(struct outline_builder *builder) {
	take_waiting(builder, true);
}

/* The pixels that its edges pass, in a shape with enough of them to cost more than its area. */
static int64_t edge_work(const struct outline *outline, struct box screen) {
	int64_t subpixels = 0;
	for (size_t i = 0; outline->edge_count > FEW_EDGES && i < outline->edge_count; i++) {
		struct edge edge = outline->edges[i];
		subpixels += MIN(llabs((int64_t)edge.to.x - edge.from.x), box_width(screen) * SUBPIXELS) +
		             MIN(llabs((int64_t)edge.to.y - edge.from.y), box_height(screen) * SUBPIXELS);
	}
	return subpixels / SUBPIXELS;
}

void outline_end(struct outline_builder *builder) {
	struct drawing *drawing = builder->drawing;
	const struct pen *pen = builder->pen;
	struct box bounds = {0};
	int64_t least_work = drawing->work + (int64_t)builder->points * POINT_PIXELS;
	if (!drawing->fault && builder->least.y < builder->most.y) {
		struct box touched = box_touched(builder->least, builder->most);
		bounds = pen->aliased ? centers_between(builder->least, builder->most, pen->y_up) : touched;
		struct shape *shape = shape_current(drawing);
		struct outline *outline = shape_body(shape);
		*outline = (struct outline){
			.even_odd = builder->rule == FILL_EVEN_ODD,
			.aliased = pen->aliased,
			.y_up = pen->y_up,
			.edge_count = (shape_body_bytes(shape) - sizeof *outline) / sizeof *outline->edges,
		};
		scratch_reserve(drawing, &drawing->rasterizer->cells,
		                cells_scratch_bytes(box_width(box_intersect(bounds, drawing->screen))));
		least_work += edge_work(outline, drawing->screen);
	}
	shape_end(drawing, bounds);
	drawing->work = MAX(drawing->work, least_work);
	rasterizer_trim(drawing->rasterizer);
}

void drawing_add_fill(struct drawing *drawing, const struct pen *pen, const struct path *path,
                      enum fill_rule rule) {
	struct polyline *flat = &drawing->rasterizer->flat;
	if (drawing->fault) {
		return;
	}
	drawing->fault = polyline_flatten(flat, path, pen->transform, NULL);
	struct outline_builder builder;
	outline_begin(&builder, drawing, pen, rule, pen->snap);
	for (size_t i = 0; i < flat->count && !drawing->fault; i++) {
		if (flat->nodes[i].first) {
			outline_close(&builder);
		}
		outline_add(&builder, flat->nodes[i].at);
	}
	outline_close(&builder);
	outline_end(&builder);
}
