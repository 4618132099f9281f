#include "raster/rounded.h"

#include "raster/kernels/set.h"

/* Up to this width, finding the solid middle costs more than it saves. */
#define SMALL_COLUMNS 48
#define GROUP_ROWS 8
/* Masks are made in pieces of this size, on the stack. */
#define MASK_BYTES 4096
/* More than the error of the kernels' floats, in pixels. */
#define MARGIN 0.03

static void paint_by_distance(const struct shape *shape, const struct surface *surface,
                              struct box box) {
	const struct shader *shader = shape_shader(shape);
	box = box_intersect(box, surface->area);
	if (box_empty(box)) {
		return;
	}
	struct surface to = surface_window(surface, box);
	if (shader->type == PAINT_SOLID) {
		kernels->fill_rounded(&to, shader->color, shape_body(shape));
		return;
	}
	uint8_t mask[MASK_BYTES + MASK_SLACK_BYTES];
	int width = MIN(box_width(box), MASK_BYTES), height = MASK_BYTES / width;
	for (int y = box.y0; y < box.y1; y += height) {
		for (int x = box.x0; x < box.x1; x += width) {
			struct surface piece = surface_window(&to, (struct box){x, y, x + width, y + height});
			kernels->mask_rounded(mask, piece.area, shape_body(shape));
			shader_fill_mask(shader, &piece, (struct mask){mask, box_width(piece.area)});
		}
	}
}

/* The part of `rows` within `distance` of the core, on a row that is `beyond` it. */
static struct box columns_within(const struct rounded *rounded, struct box rows, double distance,
                                 double beyond) {
	if (beyond > distance) {
		return (struct box){0};
	}
	double dy = MAX(beyond, 0),
		   half = distance > 0 ? sqrt(distance * distance - dy * dy) : distance;
	rows.x0 = MAX(rows.x0, (int)ceil(rounded->left - half));
	rows.x1 = MIN(rows.x1, (int)floor(rounded->right + half) + 1);
	return rows;
}

static void paint_rows(const struct shape *shape, const struct surface *to, struct box rows) {
	const struct rounded *rounded = shape_body(shape);
	double nearest = MAX(rounded->top - (rows.y1 - 1), rows.y0 - rounded->bottom);
	double farthest = MAX(rounded->top - rows.y0, (rows.y1 - 1) - rounded->bottom);
	struct box outer = columns_within(rounded, rows, rounded->reach + MARGIN, nearest);
	struct box solid =
		columns_within(rounded, rows, rounded->reach - 1 / rounded->gain - MARGIN, farthest);
	solid.x0 = outer.x0 + whole_vectors(solid.x0 - outer.x0);
	solid.x1 = outer.x1 - whole_vectors(outer.x1 - solid.x1);
	if (box_empty(solid)) {
		paint_by_distance(shape, to, outer);
		return;
	}
	struct surface middle = surface_window(to, solid);
	paint_by_distance(shape, to, (struct box){outer.x0, rows.y0, solid.x0, rows.y1});
	shader_fill(shape_shader(shape), &middle, 255);
	paint_by_distance(shape, to, (struct box){solid.x1, rows.y0, outer.x1, rows.y1});
}

static void paint(const struct shape *shape, const struct surface *to,
                  struct rasterizer *rasterizer) {
	/* The extra columns have no coverage. */
	struct box area = box_intersect(shape->bounds, to->area);
	area.x1 = area.x0 + whole_vectors(box_width(area));
	struct surface window = surface_window(to, area);
	area = window.area;
	surface_prefetch(&window);
	if (box_width(area) <= SMALL_COLUMNS) {
		paint_by_distance(shape, to, area);
		return;
	}
	/* The rows between the corners are alike, unless a feather reaches into the core. */
	const struct rounded *rounded = shape_body(shape);
	float inset = MAX(1 / rounded->gain - rounded->reach, 0) + 1;
	int straight = (int)CLAMP(rounded->top + inset, area.y0, area.y1);
	int straight_end = (int)CLAMP(rounded->bottom - inset, area.y0, area.y1);
	for (int y = area.y0, end; y < area.y1; y = end) {
		end = MIN(MAX(y + GROUP_ROWS, y >= straight ? straight_end : y), area.y1);
		paint_rows(shape, to, (struct box){area.x0, y, area.x1, end});
	}
}

/* Where one side of the core moved, the pixels that are nearer to it than to the others. */
static void add_moved_side(struct region *damage, struct box box, bool vertical, float from,
                           float to, float outward, float inward) {
	int low = (int)floorf(MIN(from, to) + MIN(outward, inward)) - 1;
	int high = (int)ceilf(MAX(from, to) + MAX(outward, inward)) + 2;
	if (from != to) {
		region_add(damage, vertical ? (struct box){box.x0, low, box.x1, high}
		                            : (struct box){low, box.y0, high, box.y1});
	}
}

static void compare(const struct shape *before, const struct shape *after, struct region *damage) {
	const struct rounded *a = shape_body(before), *b = shape_body(after);
	struct box both = box_union(before->bounds, after->bounds);
	if (a->reach != b->reach || a->gain != b->gain || a->squared != b->squared) {
		region_add(damage, both);
		return;
	}
	float reach = a->reach, fade = MAX(1 / a->gain - reach, 0);
	add_moved_side(damage, both, false, a->left, b->left, -reach, fade);
	add_moved_side(damage, both, false, a->right, b->right, reach, -fade);
	add_moved_side(damage, both, true, a->top, b->top, -reach, fade);
	add_moved_side(damage, both, true, a->bottom, b->bottom, reach, -fade);
}

static struct box interior(const struct shape *shape) {
	const struct rounded *rounded = shape_body(shape);
	/* Its corners lie on the diagonals, where coverage is still whole. */
	double solid = rounded->reach - 1 / rounded->gain - MARGIN,
		   inset = solid > 0 ? solid * M_SQRT1_2 : solid;
	return (struct box){(int)ceil(rounded->left - inset), (int)ceil(rounded->top - inset),
	                    (int)floor(rounded->right + inset) + 1,
	                    (int)floor(rounded->bottom + inset) + 1};
}

static const struct shape_type rounded_type = {
	.paint = paint, .compare = compare, .interior = interior};

void rounded_add(struct drawing *drawing, const struct pen *pen, struct rect rect, double radius,
                 double feather, enum falloff falloff) {
	float left = rect.x + radius - 0.5, top = rect.y + radius - 0.5;
	struct rounded rounded = {
		.left = left,
		.top = top,
		.right = rect.w > 2 * radius ? rect.x + rect.w - radius - 0.5 : left,
		.bottom = rect.h > 2 * radius ? rect.y + rect.h - radius - 0.5 : top,
		.reach = feather > 0 ? radius : radius + 0.5,
		.gain = feather > 0 ? 1 / CLAMP(feather, 1e-6, 1e8) : 1,
		.squared = feather > 0 && falloff == FALLOFF_SQUARED,
	};
	/* From the floats, and with a margin, so that no pixel outside has any coverage. */
	double reach = rounded.reach + (feather > 0 ? MARGIN : -0.001);
	struct box bounds = {(int)ceil(left - reach), (int)ceil(top - reach),
	                     (int)floor(rounded.right + reach) + 1,
	                     (int)floor(rounded.bottom + reach) + 1};
	shape_add(drawing, pen, &rounded_type, bounds, &rounded, sizeof rounded);
}

struct transformed {
	struct matrix to_shape; /* Whose origin is the rectangle's middle. */
	struct point core;      /* Half its size. */
	double radius, feather;
	uint64_t squared;
};

static uint8_t transformed_coverage(const struct transformed *body, int x, int y) {
	struct point at = matrix_apply(body->to_shape, (struct point){x + 0.5, y + 0.5});
	double beyond_x = fabs(at.x) - body->core.x, beyond_y = fabs(at.y) - body->core.y;
	double dx = MAX(beyond_x, 0), dy = MAX(beyond_y, 0);
	double distance = sqrt(dx * dx + dy * dy) + MIN(MAX(beyond_x, beyond_y), 0);
	double coverage = CLAMP((body->radius - distance) / body->feather, 0, 1);
	return (uint8_t)((body->squared ? coverage * coverage : coverage) * 255 + 0.5);
}

static void paint_transformed(const struct shape *shape, const struct surface *to,
                              struct rasterizer *rasterizer) {
	struct surface window = surface_window(to, shape->bounds);
	uint8_t mask[MASK_BYTES + MASK_SLACK_BYTES] = {0};
	for (int y = window.area.y0; y < window.area.y1; y++) {
		for (int x = window.area.x0; x < window.area.x1; x += MASK_BYTES) {
			struct surface piece =
				surface_window(&window, (struct box){x, y, x + MASK_BYTES, y + 1});
			for (int i = 0; i < box_width(piece.area); i++) {
				mask[i] = transformed_coverage(shape_body(shape), x + i, y);
			}
			shader_fill_mask(shape_shader(shape), &piece, (struct mask){mask});
		}
	}
}

static const struct shape_type transformed_type = {.paint = paint_transformed};

void rounded_add_transformed(struct drawing *drawing, const struct pen *pen, struct rect rect,
                             double radius, double feather, enum falloff falloff) {
	struct transformed body = {.core = {rect.w / 2 - radius, rect.h / 2 - radius},
	                           .radius = radius,
	                           .feather = feather,
	                           .squared = falloff == FALLOFF_SQUARED};
	if (matrix_invert(pen->transform, &body.to_shape)) {
		body.to_shape.e -= rect.x + rect.w / 2;
		body.to_shape.f -= rect.y + rect.h / 2;
		shape_add(drawing, pen, &transformed_type,
		          box_around(matrix_apply_rect(pen->transform, rect)), &body, sizeof body);
	}
}
