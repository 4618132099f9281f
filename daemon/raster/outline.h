#pragma once

#include "raster/shape.h"
#include "raster/subpixel.h"

/* The body of a shape that is closed loops of straight edges: any fill or stroke. */
struct outline {
	uint32_t even_odd, aliased, y_up;
	uint32_t edge_count;
	struct edge edges[];
};

#define OUTLINE_WAITING_POINTS 64

/* Takes loops in the shape's own coordinates. Faults go to the drawing. */
struct outline_builder {
	struct drawing *drawing;
	const struct pen *pen;
	enum fill_rule rule;
	bool snap;
	struct subpoint low, high; /* The screen. */
	struct subpoint start, current, least, most;
	size_t points;
	bool in_loop;
	/* Points become edges many at a time, in loops that seldom branch. */
	size_t waiting_count;
	struct point waiting[OUTLINE_WAITING_POINTS];
};

void outline_begin(struct outline_builder *builder, struct drawing *drawing, const struct pen *pen,
                   enum fill_rule rule, bool snap);
void outline_flush(struct outline_builder *builder);

static inline void outline_add(struct outline_builder *builder, struct point point) {
	builder->waiting[builder->waiting_count++] = point;
	if (builder->waiting_count == OUTLINE_WAITING_POINTS) {
		outline_flush(builder);
	}
}

/* Closes the loop. The next point starts another. */
void outline_close(struct outline_builder *builder);
void outline_end(struct outline_builder *builder);

/* cells.c */
size_t cells_scratch_bytes(int width);
void cells_paint(const struct shape *shape, const struct surface *to,
                 struct rasterizer *rasterizer);
