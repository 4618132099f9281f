#pragma once

#include "client/command/report.h"
#include "protocol/buffer.h"

struct mesh_vertex {
	double x, y, z;
};

struct mesh_polygon {
	long number; /* What the file calls it. */
	size_t first_vertex, vertex_count;
};

/* A polygon file: the count, then for each polygon its number, its vertex count and x y z's. */
struct mesh {
	struct buffer polygons, vertices;
};

/* The mesh needs finishing even on a fault. */
bool mesh_read(struct mesh *mesh, const char *data, size_t bytes, struct fault *fault);
void mesh_finish(struct mesh *mesh);

static inline size_t mesh_count(const struct mesh *mesh) {
	return mesh->polygons.length / sizeof(struct mesh_polygon);
}

/* Lists one polygon's vertices on standard output. */
void mesh_print_polygon(const struct mesh *mesh, size_t index);
