#include <string.h>

#include "nodes/shapes/shape.h"
#include "protocol/limits.h"

static const uint32_t palette[] = {
	0xffe5484d, 0xff30a46c, 0xff3e63dd, 0xfff5d90a, 0xffc04ad6, 0xff05b8d4, 0xfff76b15,
	0xff99d52a, 0xff7c5cff, 0xffff8fb8, 0xff0e7a72, 0xffa9713a, 0xff9cc7ff, 0xff8f1d3f,
	0xff9df2c8, 0xff7d7d14, 0xffffc79a, 0xff22307f, 0xffd6bcfa, 0xff8b8d98,
};

struct mesh {
	struct vertex *vertices;
	struct face *faces;
	struct paint *paints; /* Two for each face. Each owns its stops or its bitmap. */
	size_t vertex_count, face_count;
};

static void mesh_finish(struct mesh *mesh) {
	for (size_t i = 0; mesh->paints && i < 2 * mesh->face_count; i++) {
		struct paint *paint = &mesh->paints[i];
		if (paint->type == PAINT_BITMAP) {
			bitmap_unref(paint->texture.bitmap);
		} else if (paint->type != PAINT_SOLID) {
			budget_free((void *)paint->gradient.stops);
		}
	}
	budget_free(mesh->vertices);
	budget_free(mesh->faces);
	budget_free(mesh->paints);
}

/* False when out of memory. */
static bool mesh_init(struct mesh *mesh, struct draw_context *context,
                      const struct value *polygons) {
	struct budget *budget = context->resources->budget;
	mesh->vertices = budget_calloc(budget, mesh->vertex_count, sizeof *mesh->vertices);
	mesh->faces = budget_calloc(budget, polygons->count, sizeof *mesh->faces);
	mesh->paints = budget_calloc(budget, polygons->count, 2 * sizeof *mesh->paints);
	if (!mesh->vertices || !mesh->faces || !mesh->paints) {
		return false;
	}
	struct vertex *vertex = mesh->vertices;
	value_for_each(polygon, polygons) {
		const struct value *points = record_get(record_from_value(polygon), F_VERTICES);
		mesh->faces[mesh->face_count++] = (struct face){vertex, points->count};
		value_for_each(point, points) {
			struct point at = length_point(context->frame, point);
			*vertex++ = (struct vertex){
				at.x, at.y, length_pixels(context->frame, value_first(point) + 2, AXIS_SHORTER)};
		}
	}
	return true;
}

static struct rect bounds_of(const struct vertex *first, const struct vertex *end) {
	struct point low = {first->x, first->y}, high = low;
	for (const struct vertex *vertex = first; vertex < end; vertex++) {
		low = (struct point){MIN(low.x, vertex->x), MIN(low.y, vertex->y)};
		high = (struct point){MAX(high.x, vertex->x), MAX(high.y, vertex->y)};
	}
	return (struct rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

/* Makes `paint`, and points `use` at it, unless the value is NULL or none. */
static bool keep_paint(struct draw_context *context, const struct value *value,
                       const struct face *face, struct paint *paint, const struct paint **use) {
	if (!value || value->kind == VALUE_NO_PAINT) {
		return true;
	}
	context->first = (struct point){face->vertices->x, face->vertices->y};
	struct draw_paint source;
	if (!draw_paint_init(&source, context, value,
	                     bounds_of(face->vertices, face->vertices + face->vertex_count))) {
		return false;
	}
	struct gradient *gradient = &source.pen.paint.gradient;
	if (source.pen.paint.type != PAINT_SOLID && source.pen.paint.type != PAINT_BITMAP) {
		size_t bytes = gradient->stop_count * sizeof *gradient->stops;
		void *stops = budget_alloc(context->resources->budget, bytes);
		if (!stops) {
			return error_no_memory(context->error);
		}
		gradient->stops = memcpy(stops, gradient->stops, bytes);
	}
	*paint = source.pen.paint;
	*use = paint;
	return true;
}

static const struct value *own_or_shared(const struct draw_context *context,
                                         const struct value *polygon, enum field_id field) {
	const struct value *own = record_find(record_from_value(polygon), field);
	return own ? own : record_find(context->record, field);
}

static bool paint_faces(struct mesh *mesh, struct draw_context *context,
                        const struct value *polygons) {
	bool wireframe = record_boolean(context->record, F_WIREFRAME);
	size_t i = 0;
	value_for_each(polygon, polygons) {
		struct value chosen = {.kind = VALUE_COLOR, .color = palette[i % ARRAY_LENGTH(palette)]};
		const struct value *fill = own_or_shared(context, polygon, F_MESH_COLOR),
						   *boundary = own_or_shared(context, polygon, F_STROKE);
		fill = fill ? fill : &chosen;
		if (wireframe) {
			boundary = boundary && boundary->kind != VALUE_NO_PAINT ? boundary : fill;
			fill = NULL;
		}
		struct face *face = &mesh->faces[i];
		if (!keep_paint(context, fill, face, &mesh->paints[2 * i], &face->fill) ||
		    !keep_paint(context, boundary, face, &mesh->paints[2 * i + 1], &face->boundary)) {
			return false;
		}
		i++;
	}
	return true;
}

static bool add_mesh(struct mesh *mesh, struct draw_context *context,
                     const struct value *polygons) {
	struct rect bounds = bounds_of(mesh->vertices, mesh->vertices + mesh->vertex_count);
	if (!draw_place_in_box(context, bounds, (struct point){mesh->vertices->x, mesh->vertices->y}) ||
	    !paint_faces(mesh, context, polygons)) {
		return false;
	}
	drawing_add_mesh(context->drawing, &context->pen, mesh->faces, mesh->face_count,
	                 draw_length(context, F_THICKNESS));
	return true;
}

static bool prepare_mesh(struct draw_context *context) {
	const struct value *polygons = record_get(context->record, F_POLYGONS);
	struct mesh mesh = {0};
	value_for_each(polygon, polygons) {
		mesh.vertex_count += record_get(record_from_value(polygon), F_VERTICES)->count;
	}
	if (!mesh.vertex_count) {
		return true;
	}
	if (mesh.vertex_count > LIMIT_POINTS) {
		return error_set(context->error, ERROR_LIMIT, "polygons",
		                 "polygons have %zu points in all, past the limit of %d", mesh.vertex_count,
		                 LIMIT_POINTS);
	}
	bool added = mesh_init(&mesh, context, polygons) ? add_mesh(&mesh, context, polygons)
	                                                 : error_no_memory(context->error);
	mesh_finish(&mesh);
	return added;
}

const struct node_type mesh_type = {.draw = prepare_mesh};
