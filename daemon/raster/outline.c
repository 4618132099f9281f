#include "raster/outline.h"

#include <stdlib.h>
#include <string.h>

#include "raster/rasterizer.h"

/* A stroke's outline has several points for each of the path's, and more for round joins. */
#define MAX_OUTLINE_POINTS (16 * LIMIT_POINTS)

/* A point is work, even off the screen: about as much as this many pixels. */
#define POINT_PIXELS 8
#define FEW_EDGES 32

static void include(struct subpoint *least, struct subpoint *most, struct edge edge) {
	least->x = MIN(least->x, MIN(edge.from.x, edge.to.x));
	least->y = MIN(least->y, MIN(edge.from.y, edge.to.y));
	most->x = MAX(most->x, MAX(edge.from.x, edge.to.x));
	most->y = MAX(most->y, MAX(edge.from.y, edge.to.y));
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

static void flush(struct outline_builder *builder) {
	size_t bytes = builder->waiting_count * sizeof *builder->waiting;
	void *edges = shape_extend(builder->drawing, bytes);
	if (edges) {
		memcpy(edges, builder->waiting, bytes);
	}
	builder->waiting_count = 0;
}

static inline void keep(struct outline_builder *builder, struct subpoint from, struct subpoint to) {
	if (from.y == to.y) {
		return;
	}
	struct edge edge = builder->waiting[builder->waiting_count++] = (struct edge){from, to};
	include(&builder->least, &builder->most, edge);
	if (builder->waiting_count == ARRAY_LENGTH(builder->waiting)) {
		flush(builder);
	}
}

/* The value on the line from (a0, b0) to (a1, b1) where the first coordinate is `a`. */
static int32_t intercept(int64_t a0, int64_t b0, int64_t a1, int64_t b1, int64_t a) {
	return (int32_t)(b0 + llround((double)(b1 - b0) * (double)(a - a0) / (double)(a1 - a0)));
}

/* What lies beside the screen still counts towards the winding, so it is pressed onto its side. */
static void keep_clipped(struct outline_builder *builder, struct subpoint from,
                         struct subpoint to) {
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
	keep(builder, (struct subpoint){inner[0].x, ends[0].y}, inner[0]);
	keep(builder, inner[0], inner[1]);
	keep(builder, inner[1], (struct subpoint){inner[1].x, ends[1].y});
}

static inline bool on_screen(const struct outline_builder *builder, struct subpoint point) {
	return point.x >= builder->low.x && point.x <= builder->high.x && point.y >= builder->low.y &&
	       point.y <= builder->high.y;
}

static inline void add_edge(struct outline_builder *builder, struct subpoint from,
                            struct subpoint to) {
	if (on_screen(builder, from) && on_screen(builder, to)) {
		keep(builder, from, to);
	} else if (from.y != to.y && MAX(from.y, to.y) > builder->low.y &&
	           MIN(from.y, to.y) < builder->high.y) {
		/* Cutting an edge would round it, which the pixel-centre rule does not allow. */
		(builder->pen->aliased ? keep : keep_clipped)(builder, from, to);
	}
}

void outline_add(struct outline_builder *builder, struct point point) {
	point = matrix_apply(builder->pen->transform, point);
	if (!point_within(point, 2 * LIMIT_DERIVED + 1)) {
		drawing_fail(builder->drawing, DRAWING_TOO_FAR);
		return;
	}
	if (++builder->points > MAX_OUTLINE_POINTS) {
		drawing_fail(builder->drawing, DRAWING_TOO_MANY_POINTS);
		return;
	}
	struct subpoint next = subpoint_of(point, builder->snap, builder->pen->y_up);
	if (builder->in_loop) {
		add_edge(builder, builder->current, next);
	} else {
		builder->start = next;
		builder->in_loop = true;
	}
	builder->current = next;
}

void outline_close(struct outline_builder *builder) {
	if (builder->in_loop) {
		add_edge(builder, builder->current, builder->start);
		builder->in_loop = false;
	}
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
	flush(builder);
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
