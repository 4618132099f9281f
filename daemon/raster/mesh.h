#pragma once

#include "raster/shape.h"
#include "raster/subpixel.h"

struct mesh_vertex {
	struct subpoint at;
	double z;
};

struct mesh_face {
	struct box bounds; /* With its boundary, and within the clip. */
	uint32_t first_vertex, vertex_count;
	uint32_t fill, boundary; /* Where their shaders are in the shape, or 0 for none. */
};

/* The body of a mesh's shape. The vertices follow the faces. */
struct mesh {
	double half_thickness;
	double tie; /* Depths closer than this are equal, so that rounding never decides. */
	uint32_t face_count, y_up;
	struct mesh_face faces[];
};

static inline struct mesh_vertex *mesh_vertices(const struct mesh *mesh) {
	return (struct mesh_vertex *)(mesh->faces + mesh->face_count);
}

/* depth.c */
size_t depth_scratch_bytes(int width);
void depth_paint(const struct shape *shape, const struct surface *to,
                 struct rasterizer *rasterizer);
