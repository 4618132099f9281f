#include "raster/mesh.h"

#include <stdlib.h>

#include "base/budget.h"
#include "raster/rasterizer.h"

static const struct shape_type mesh_type = {.paint = depth_paint};

struct mesh_builder {
	struct drawing *drawing;
	const struct pen *pen;
	struct mesh *mesh;
	size_t vertex_count;
	struct box bounds;
	int64_t work;
};

/* A guess at the pixels that an edge costs: a crossing for each row, and its boundary. */
static int64_t edge_work(const struct mesh_builder *builder, const struct mesh_face *face,
                         struct subpoint from, struct subpoint to) {
	int64_t columns = MIN(llabs((int64_t)to.x - from.x) / SUBPIXELS, box_width(face->bounds));
	int64_t rows = MIN(llabs((int64_t)to.y - from.y) / SUBPIXELS, box_height(face->bounds));
	int64_t thickness = (int64_t)(2 * builder->mesh->half_thickness) + 1;
	int64_t boundary = MIN((columns + rows + thickness) * thickness, box_area(face->bounds));
	return box_height(face->bounds) + (face->boundary ? boundary : 0);
}

static void place_face(struct mesh_builder *builder, struct mesh_face *placed,
                       const struct face *face) {
	const struct pen *pen = builder->pen;
	struct mesh_vertex *vertices = mesh_vertices(builder->mesh) + builder->vertex_count;
	placed->first_vertex = builder->vertex_count;
	placed->vertex_count = face->vertex_count;
	builder->vertex_count += face->vertex_count;
	/* The corner of a square end is less than one and a half times as far out as its side. */
	int margin = placed->boundary ? (int)(builder->mesh->half_thickness * 1.5) + 1 : 0;
	struct box box = {0};
	for (size_t i = 0; i < face->vertex_count; i++) {
		struct vertex vertex = face->vertices[i];
		struct point at = matrix_apply(pen->transform, (struct point){vertex.x, vertex.y});
		if (!point_within(at, LIMIT_COORDINATE)) {
			drawing_fail(builder->drawing, DRAWING_TOO_FAR);
			return;
		}
		vertices[i] = (struct mesh_vertex){subpoint_of(at, pen->snap, pen->y_up),
		                                   CLAMP(vertex.z, -1e100, 1e100)};
		int x = vertices[i].at.x >> 8, y = vertices[i].at.y >> 8;
		box = box_union(box, (struct box){x - margin, y - margin, x + margin + 1, y + margin + 1});
		builder->mesh->tie = MAX(builder->mesh->tie, fabs(vertices[i].z) * 1e-12);
	}
	box = box_intersect(box, shape_current(builder->drawing)->clip);
	if (!box_empty(box)) {
		placed->bounds = box;
		builder->bounds = box_union(builder->bounds, box);
		builder->work += box_area(box);
		for (size_t i = 0, last = face->vertex_count - 1; i < face->vertex_count; last = i++) {
			builder->work += edge_work(builder, placed, vertices[last].at, vertices[i].at);
		}
	}
}

/* Shaders come before the body, so their places wait in a list of their own. */
static struct mesh_face *add_shaders(struct drawing *drawing, const struct pen *pen,
                                     const struct face *faces, size_t count, double thickness) {
	struct mesh_face *placed = budget_calloc(drawing->rasterizer->budget, count, sizeof *placed);
	if (!placed) {
		drawing_fail(drawing, DRAWING_NO_MEMORY);
		return NULL;
	}
	for (size_t i = 0; i < count; i++) {
		if (faces[i].fill) {
			placed[i].fill = shape_add_shader(drawing, pen, faces[i].fill);
		}
		if (faces[i].boundary && thickness > 0) {
			placed[i].boundary = shape_add_shader(drawing, pen, faces[i].boundary);
		}
	}
	return placed;
}

void drawing_add_mesh(struct drawing *drawing, const struct pen *pen, const struct face *faces,
                      size_t count, double thickness) {
	size_t vertex_count = 0;
	for (size_t i = 0; i < count; i++) {
		vertex_count += faces[i].vertex_count;
	}
	if (vertex_count > LIMIT_POINTS || count > LIMIT_POINTS) {
		drawing_fail(drawing, DRAWING_TOO_MANY_POINTS);
	} else if (thickness > LIMIT_COORDINATE) {
		drawing_fail(drawing, DRAWING_TOO_FAR);
	}
	if (drawing->fault) {
		return;
	}
	shape_begin(drawing, pen, &mesh_type);
	struct mesh_face *placed = add_shaders(drawing, pen, faces, count, thickness);
	struct mesh_builder builder = {drawing, pen};
	builder.mesh = shape_extend(drawing, sizeof(struct mesh) + count * sizeof *placed +
	                                         vertex_count * sizeof(struct mesh_vertex));
	if (placed && builder.mesh) {
		*builder.mesh = (struct mesh){thickness / 2, 0, count, pen->y_up};
		for (size_t i = 0; i < count && !drawing->fault; i++) {
			builder.mesh->faces[i] = placed[i];
			place_face(&builder, &builder.mesh->faces[i], &faces[i]);
		}
		scratch_reserve(drawing, &drawing->rasterizer->depth,
		                depth_scratch_bytes(box_width(builder.bounds)));
	}
	budget_free(placed);
	shape_end(drawing, builder.bounds);
	drawing->work += builder.work;
}
