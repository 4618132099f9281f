#include "raster/drawing.h"

#include <string.h>

#include "base/budget.h"
#include "raster/inked.h"
#include "raster/rasterizer.h"
#include "raster/shape.h"

#define KEPT_BYTES (64 << 10)
#define SPARE_BYTES 256

void drawing_init(struct drawing *drawing, struct rasterizer *rasterizer, struct box screen) {
	*drawing = (struct drawing){.rasterizer = rasterizer, .screen = screen};
}

static inline void finish_shaders(const struct shape *shape) {
	for (size_t offset = sizeof *shape; offset < shape->body_offset;) {
		const struct shader *shader = (const struct shader *)((const char *)shape + offset);
		shader_finish(shader);
		offset += shader->bytes;
	}
}

static inline void finish_shape(const struct shape *shape) {
	finish_shaders(shape);
	if (shape->type->finish) {
		shape->type->finish(shape);
	}
}

static const struct shape *shape_at(const struct drawing *drawing, size_t offset) {
	return (const struct shape *)(drawing->shapes + offset);
}

void drawing_reset(struct drawing *drawing) {
	for (size_t at = 0; at < drawing->used_bytes; at += shape_at(drawing, at)->bytes) {
		finish_shape(shape_at(drawing, at));
	}
	if (drawing->capacity_bytes > KEPT_BYTES) {
		budget_free(drawing->shapes);
		drawing->shapes = NULL;
		drawing->capacity_bytes = 0;
	}
	drawing->used_bytes = 0;
	drawing->fault = DRAWING_OK;
	drawing->bounds = drawing->opaque = (struct box){0};
	drawing->work = 0;
}

void drawing_shrink(struct drawing *drawing) {
	if (drawing->capacity_bytes <= 2 * drawing->used_bytes + SPARE_BYTES) {
		return;
	}
	char *shapes =
		budget_realloc(drawing->rasterizer->budget, drawing->shapes, drawing->used_bytes);
	if (shapes) {
		drawing->shapes = shapes;
		drawing->capacity_bytes = drawing->used_bytes;
	}
}

void drawing_finish(struct drawing *drawing) {
	drawing_reset(drawing);
	budget_free(drawing->shapes);
	drawing_init(drawing, drawing->rasterizer, drawing->screen);
}

void drawing_paint_with(const struct drawing *drawing, const struct surface *surface,
                        struct rasterizer *scratch) {
	for (size_t at = 0; at < drawing->used_bytes; at += shape_at(drawing, at)->bytes) {
		const struct shape *shape = shape_at(drawing, at);
		if (!box_empty(box_intersect(shape->bounds, surface->area))) {
			struct surface to = surface_window(surface, shape->clip);
			(shape->palette ? inked_paint_crisp : shape->type->paint)(shape, &to, scratch);
		}
	}
}

void drawing_paint(const struct drawing *drawing, const struct surface *surface) {
	drawing_paint_with(drawing, surface, drawing->rasterizer);
}

/* Room for the shape being built to reach that size. */
static inline bool reserve(struct drawing *drawing, size_t shape_bytes) {
	size_t bytes = drawing->used_bytes + shape_bytes;
	if (!drawing->fault && bytes > drawing->capacity_bytes &&
	    !budget_reserve(drawing->rasterizer->budget, &drawing->shapes, &drawing->capacity_bytes,
	                    bytes, 1)) {
		drawing->fault = DRAWING_NO_MEMORY;
	}
	return !drawing->fault;
}

void shape_begin(struct drawing *drawing, const struct pen *pen, const struct shape_type *type) {
	drawing->building = reserve(drawing, sizeof(struct shape));
	if (drawing->building) {
		struct shape *shape = memset(shape_current(drawing), 0, sizeof *shape);
		shape->type = type;
		shape->bytes = shape->body_offset = sizeof *shape;
		shape->clip = box_intersect(pen->clip, drawing->screen);
	}
}

size_t shape_add_shader(struct drawing *drawing, const struct pen *pen, const struct paint *paint) {
	if (drawing->fault ||
	    !reserve(drawing, shape_current(drawing)->bytes + shader_max_bytes(paint))) {
		return 0;
	}
	struct shape *shape = shape_current(drawing);
	struct shader *shader = shape_body(shape);
	shader_init(shader, paint, pen);
	shape->bytes = shape->body_offset += shader->bytes;
	return shape->bytes - shader->bytes;
}

void *shape_extend(struct drawing *drawing, size_t bytes) {
	if (drawing->fault || !reserve(drawing, shape_current(drawing)->bytes + bytes)) {
		return NULL;
	}
	struct shape *shape = shape_current(drawing);
	shape->bytes += bytes;
	return (char *)shape + shape->bytes - bytes;
}

static inline void keep_shape(struct drawing *drawing, struct shape *shape, struct box bounds) {
	shape->bounds = box_intersect(bounds, shape->clip);
	if (drawing->fault || box_empty(shape->bounds)) {
		finish_shape(shape);
		return;
	}
	drawing->used_bytes += shape->bytes;
	drawing->bounds = box_union(drawing->bounds, shape->bounds);
	drawing->work += box_area(shape->bounds);
}

void shape_end(struct drawing *drawing, struct box bounds) {
	if (!drawing->building) {
		return;
	}
	drawing->building = false;
	size_t padding = -shape_current(drawing)->bytes % _Alignof(struct shape);
	if (padding && shape_extend(drawing, padding)) {
		memset((char *)shape_next(shape_current(drawing)) - padding, 0, padding);
	}
	keep_shape(drawing, shape_current(drawing), bounds);
}

void shape_add(struct drawing *drawing, const struct pen *pen, const struct shape_type *type,
               struct box bounds, const void *body, size_t body_bytes) {
	size_t padding = -body_bytes % _Alignof(struct shape);
	if (!reserve(drawing,
	             sizeof(struct shape) + shader_max_bytes(&pen->paint) + body_bytes + padding)) {
		return;
	}
	struct shape *shape = shape_current(drawing);
	struct shader *shader = (struct shader *)(shape + 1);
	shader_init(shader, &pen->paint, pen);
	size_t body_offset = sizeof *shape + shader->bytes;
	memset(shape, 0, sizeof *shape);
	shape->type = type;
	shape->bytes = body_offset + body_bytes + padding;
	shape->body_offset = body_offset;
	shape->clip = box_intersect(pen->clip, drawing->screen);
	if (body_bytes) {
		memset(mempcpy(shape_body(shape), body, body_bytes), 0, padding);
	}
	keep_shape(drawing, shape, bounds);
	if (type->interior && shader->opaque && shader->color >> 24 == 255 &&
	    !box_empty(shape->bounds)) {
		struct box interior = box_intersect(type->interior(shape), shape->clip);
		if (box_area(interior) > box_area(drawing->opaque)) {
			drawing->opaque = interior;
		}
	}
}
