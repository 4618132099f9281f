/*
 * Paints a mesh a band of rows at a time. The faces first compete for each pixel, and only the
 * winner is painted, so a translucent mesh blends once and in no particular order.
 */

#include <string.h>

#include "raster/mesh.h"
#include "raster/rasterizer.h"
#include "raster/segment.h"

#define DEPTH_ROWS 8

/* Where an edge meets a row's centre line, in pixels. */
struct meeting {
	double x, z;
};

/* The edges that fall between one pixel centre and the next. Sorting them is not needed. */
struct gap {
	struct meeting first, last;
	uint32_t count;
};

struct band {
	const struct mesh *mesh;
	struct box area;
	struct gap *gaps; /* One before each column, and one after the last. */
	double *depths;
	uint32_t *owners; /* The winning shader's place in the shape, or 0. */
};

size_t depth_scratch_bytes(int width) {
	return (width + 1) * sizeof(struct gap) +
	       (size_t)width * DEPTH_ROWS * (sizeof(double) + sizeof(uint32_t));
}

static size_t index_of(const struct band *band, int x, int y) {
	return (size_t)(y - band->area.y0) * box_width(band->area) + (x - band->area.x0);
}

static void add_span(const struct band *band, uint32_t owner, int y, int x0, int x1,
                     struct meeting left, struct meeting right) {
	double slope = right.x > left.x ? (right.z - left.z) / (right.x - left.x) : 0;
	double tie = band->mesh->tie, *depths = band->depths + index_of(band, x0, y);
	uint32_t *owners = band->owners + index_of(band, x0, y);
	for (int i = 0; i < x1 - x0; i++) {
		double z = left.z + (x0 + i + 0.5 - left.x) * slope;
		if (!owners[i] || z > depths[i] + tie) {
			depths[i] = z;
			owners[i] = owner;
		}
	}
}

/* Returns the gap that the edge falls in. */
static int add_meeting(const struct band *band, const struct mesh_vertex *top,
                       const struct mesh_vertex *bottom, int y) {
	int64_t column = crossing_at(top->at, bottom->at, y).column;
	int index = (int)CLAMP(column, band->area.x0, band->area.x1) - band->area.x0;
	double down = (y * SUBPIXELS + HALF_PIXEL - top->at.y) / (double)(bottom->at.y - top->at.y);
	struct meeting meeting = {(top->at.x + down * (bottom->at.x - top->at.x)) / SUBPIXELS,
	                          top->z + down * (bottom->z - top->z)};
	struct gap *gap = &band->gaps[index];
	if (!gap->count || meeting.x < gap->first.x) {
		gap->first = meeting;
	}
	if (!gap->count || meeting.x >= gap->last.x) {
		gap->last = meeting;
	}
	gap->count++;
	return index;
}

static void add_face_row(const struct band *band, const struct mesh_face *face, int y) {
	const struct mesh_vertex *vertices = mesh_vertices(band->mesh) + face->first_vertex;
	int low = box_width(band->area) + 1, high = -1;
	const struct mesh_vertex *from = &vertices[face->vertex_count - 1];
	bool from_above = first_row(from->at.y, band->mesh->y_up) <= y;
	for (size_t i = 0; i < face->vertex_count; i++) {
		const struct mesh_vertex *to = &vertices[i];
		bool to_above = first_row(to->at.y, band->mesh->y_up) <= y;
		if (from_above != to_above) {
			int index = add_meeting(band, from_above ? from : to, from_above ? to : from, y);
			low = MIN(low, index);
			high = MAX(high, index);
		}
		from = to;
		from_above = to_above;
	}
	bool inside = false;
	for (int i = low, start = low; i <= high; i++) {
		struct gap *gap = &band->gaps[i];
		if (gap->count) {
			if (inside) {
				add_span(band, face->fill, y, band->area.x0 + start, band->area.x0 + i,
				         band->gaps[start].last, gap->first);
			}
			inside ^= gap->count & 1;
			gap->count = 0;
			start = i;
		}
	}
}

/* One side of a face. Thin ones have square ends, which close a corner, and thick ones round. */
struct side {
	struct point from, heading;
	double length, z, rise;
};

static void add_side_pixel(const struct band *band, const struct mesh_face *face,
                           const struct side *side, int x, int y) {
	/* The nudge settles centres that lie on the border as the pixel-centre rule does. */
	struct point center = {x + 0.5 + 1e-5, y + 0.5 + (band->mesh->y_up ? -1e-8 : 1e-8)};
	struct point offset = point_subtract(center, side->from);
	double half = band->mesh->half_thickness;
	double along = point_dot(offset, side->heading), across = point_cross(offset, side->heading);
	double nearest = CLAMP(along, 0, side->length), past = along - nearest;
	if (half > 1 ? past * past + across * across >= half * half
	             : MAX(fabs(past), fabs(across)) >= half) {
		return;
	}
	double z = side->z + nearest * side->rise, *depth = &band->depths[index_of(band, x, y)];
	uint32_t *owner = &band->owners[index_of(band, x, y)];
	if (*owner && (*owner == face->fill || *owner == face->boundary)) {
		*depth = MAX(*depth, z);
		*owner = face->boundary;
	} else if (!*owner || z > *depth + band->mesh->tie) {
		*depth = z;
		*owner = face->boundary;
	}
}

static void add_side(const struct band *band, const struct mesh_face *face, struct box area,
                     const struct mesh_vertex *from, const struct mesh_vertex *to) {
	struct point a = subpoint_to_point(from->at), b = subpoint_to_point(to->at);
	double half = band->mesh->half_thickness, reach = half * 1.5;
	area = box_intersect(
		area, box_around((struct rect){MIN(a.x, b.x) - reach, MIN(a.y, b.y) - reach,
	                                   fabs(b.x - a.x) + 2 * reach, fabs(b.y - a.y) + 2 * reach}));
	if (box_empty(area)) {
		return;
	}
	struct side side = {a, {1, 0}, point_length(point_subtract(b, a)), MAX(from->z, to->z), 0};
	if (side.length > 0) {
		side.heading = point_scale(point_subtract(b, a), 1 / side.length);
		side.z = from->z;
		side.rise = (to->z - from->z) / side.length;
	}
	for (int y = area.y0; y < area.y1; y++) {
		double x0 = area.x0, x1 = area.x1;
		if (side.heading.y != 0) {
			double middle = a.x + (y + 0.5 - a.y) * side.heading.x / side.heading.y;
			double spread = (half + 1e-4) / fabs(side.heading.y);
			x0 = CLAMP(middle - spread - 0.5, area.x0, area.x1);
			x1 = CLAMP(middle + spread + 0.5, area.x0, area.x1);
		}
		for (int x = (int)x0; x < (int)x1; x++) {
			add_side_pixel(band, face, &side, x, y);
		}
	}
}

static void add_face(const struct band *band, const struct mesh_face *face, struct box area) {
	for (int y = area.y0; face->fill && y < area.y1; y++) {
		add_face_row(band, face, y);
	}
	const struct mesh_vertex *vertices = mesh_vertices(band->mesh) + face->first_vertex;
	for (size_t i = 0, last = face->vertex_count - 1; face->boundary && i < face->vertex_count;
	     last = i++) {
		add_side(band, face, area, &vertices[last], &vertices[i]);
	}
}

static void paint_winners(const struct band *band, const struct shape *shape,
                          const struct surface *to) {
	int width = box_width(band->area), x0 = band->area.x0;
	for (int y = band->area.y0; y < band->area.y1; y++) {
		const uint32_t *owners = band->owners + index_of(band, x0, y);
		for (int i = 0, end; i < width; i = end) {
			for (end = i + 1; end < width && owners[end] == owners[i];) {
				end++;
			}
			if (owners[i]) {
				const void *shader = (const char *)shape + owners[i];
				shader_fill_span(shader, to, x0 + i, x0 + end, y);
			}
		}
	}
}

void depth_paint(const struct shape *shape, const struct surface *to,
                 struct rasterizer *rasterizer) {
	struct box visible = box_intersect(shape->bounds, to->area);
	size_t width = box_width(visible);
	struct band band = {shape_body(shape), visible, rasterizer->depth.block};
	band.depths = (double *)(band.gaps + width + 1);
	band.owners = (uint32_t *)(band.depths + width * DEPTH_ROWS);
	memset(band.gaps, 0, (width + 1) * sizeof *band.gaps);
	for (; band.area.y0 < visible.y1; band.area.y0 += DEPTH_ROWS) {
		band.area.y1 = MIN(band.area.y0 + DEPTH_ROWS, visible.y1);
		memset(band.owners, 0, width * DEPTH_ROWS * sizeof *band.owners);
		for (size_t i = 0; i < band.mesh->face_count; i++) {
			struct box area = box_intersect(band.mesh->faces[i].bounds, band.area);
			if (!box_empty(area)) {
				add_face(&band, &band.mesh->faces[i], area);
			}
		}
		paint_winners(&band, shape, to);
	}
}
