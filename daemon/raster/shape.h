#pragma once

#include "protocol/limits.h"
#include "raster/shader.h"

/*
 * One prepared shape. A drawing keeps them end to end in one block: this header, the shaders and
 * then a body of the type's own. None has padding that is left unset, so equal bytes mean equal
 * pixels.
 */
struct shape {
	const struct shape_type *type;
	const struct palette *palette; /* Unless NULL, it is crisp: see inked.h. */
	size_t bytes, body_offset;
	struct box clip;   /* The pen's, within the screen. */
	struct box bounds; /* Within the clip. */
} __attribute__((aligned(8)));

struct shape_type {
	/* `to` lies within the clip, and overlaps the bounds. */
	void (*paint)(const struct shape *shape, const struct surface *to,
	              struct rasterizer *rasterizer);
	/* Optional. For shapes with the same shaders and clip, adds less damage than both bounds. */
	void (*compare)(const struct shape *before, const struct shape *after, struct region *damage);
	/* Optional. Lets go of what the body refers to. */
	void (*finish)(const struct shape *shape);
	/* Optional, for shape_add. A box whose pixels it covers wholly. */
	struct box (*interior)(const struct shape *shape);
};

static inline const struct shader *shape_shader(const struct shape *shape) {
	return (const struct shader *)(shape + 1);
}

static inline void *shape_body(const struct shape *shape) {
	return (char *)shape + shape->body_offset;
}

static inline size_t shape_body_bytes(const struct shape *shape) {
	return shape->bytes - shape->body_offset;
}

static inline const struct shape *shape_next(const struct shape *shape) {
	return (const struct shape *)((const char *)shape + shape->bytes);
}

/*
 * Building a shape: begin, add shaders, extend the body, end. Any step may move the block or set
 * the drawing's fault, after which the rest do nothing. Each begin needs its end.
 */
void shape_begin(struct drawing *drawing, const struct pen *pen, const struct shape_type *type);

/* Returns the shader's offset from the shape. */
size_t shape_add_shader(struct drawing *drawing, const struct pen *pen, const struct paint *paint);

/* Returns the new bytes, which are unset, or NULL after a fault. */
void *shape_extend(struct drawing *drawing, size_t bytes);

/* The shape is dropped after a fault, or if the clip leaves nothing of its bounds. */
void shape_end(struct drawing *drawing, struct box bounds);

/* All four steps, for a shape with the pen's paint and a body that is ready. */
void shape_add(struct drawing *drawing, const struct pen *pen, const struct shape_type *type,
               struct box bounds, const void *body, size_t body_bytes);

/* The shape being built. Only valid while there is no fault. */
static inline struct shape *shape_current(const struct drawing *drawing) {
	return (struct shape *)(drawing->shapes + drawing->used_bytes);
}

static inline void drawing_fail(struct drawing *drawing, enum drawing_fault fault) {
	if (!drawing->fault) {
		drawing->fault = fault;
	}
}

/* Points that are worked out, such as those of a circle, may be twice as far as given ones. */
#define LIMIT_DERIVED (2.0 * LIMIT_COORDINATE)

/* False for NaN too. */
static inline bool point_within(struct point point, double limit) {
	return fabs(point.x) <= limit && fabs(point.y) <= limit;
}

/*
 * Asks for a small area's rows at once, so that their cache misses overlap. They go to the second
 * level, which can wait for more of them. Unless this is inlined, GCC takes it for a function with
 * no effect, and drops the call.
 */
static inline __attribute__((always_inline)) void surface_prefetch(const struct surface *surface) {
	int width = box_width(surface->area), height = box_height(surface->area);
	if (box_area(surface->area) > 128 * 128) {
		return;
	}
	for (int y = 0; y < height; y++) {
		const uint32_t *row = surface->pixels + y * surface->stride_pixels;
		for (int x = 0; x < width - 1; x += 16) {
			__builtin_prefetch(row + x, 0, 2);
		}
		__builtin_prefetch(row + width - 1, 0, 2);
	}
}
