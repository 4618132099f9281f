#include "raster/box.h"

#include <string.h>

#include "raster/kernels/set.h"
#include "raster/texture.h"

/* Up to this width, one mask for each row costs less than filling the middle apart. */
#define NARROW_COLUMNS 64
#define SIDE_COLUMNS 16
/* A processor overlaps the cache misses of this many short rows by itself. */
#define FEW_ROWS 16
/* Up to this size, one mask for the whole box costs less than one for each kind of row. */
#define SMALL_SIDE 48

static inline __attribute__((always_inline)) struct surface
prefetch_window(const struct shape *shape, const struct surface *to) {
	struct surface window = surface_window(to, shape->bounds);
	if (box_height(window.area) > FEW_ROWS) {
		surface_prefetch(&window);
	}
	return window;
}

static void paint_box(const struct shape *shape, const struct surface *to,
                      struct rasterizer *rasterizer) {
	struct surface window = prefetch_window(shape, to);
	shader_fill(shape_shader(shape), &window, 255);
}

static void add_outside(struct region *damage, struct box box, struct box hole) {
	if (box_empty(hole)) {
		region_add(damage, box);
		return;
	}
	region_add(damage, (struct box){box.x0, box.y0, box.x1, hole.y0});
	region_add(damage, (struct box){box.x0, hole.y0, hole.x0, hole.y1});
	region_add(damage, (struct box){hole.x1, hole.y0, box.x1, hole.y1});
	region_add(damage, (struct box){box.x0, hole.y1, box.x1, box.y1});
}

static void compare_boxes(const struct shape *before, const struct shape *after,
                          struct region *damage) {
	struct box both = box_intersect(before->bounds, after->bounds);
	add_outside(damage, before->bounds, both);
	add_outside(damage, after->bounds, both);
}

static struct box whole_box(const struct shape *shape) {
	return shape->bounds;
}

static const struct shape_type box_type = {
	.paint = paint_box, .compare = compare_boxes, .interior = whole_box};

void box_add(struct drawing *drawing, const struct pen *pen, struct box box) {
	shape_add(drawing, pen, &box_type, box, NULL, 0);
}

bool drawing_window(const struct drawing *drawing, struct box area, struct surface *window) {
	const struct shape *shape = (const struct shape *)drawing->shapes;
	return drawing->used_bytes && shape->bytes == drawing->used_bytes && shape->type == &box_type &&
	       box_contains(drawing->opaque, area) && texture_window(shape_shader(shape), area, window);
}

struct soft_box {
	struct subpoint low, high;
};

/* In 256ths. */
static uint32_t overlap(int32_t low, int32_t high, int pixel) {
	return MIN(high, (pixel + 1) * SUBPIXELS) - MAX(low, pixel * SUBPIXELS);
}

static uint8_t coverage_of(uint32_t across, uint32_t down) {
	return (across * down * 255 + 0x8000) >> 16;
}

/* The coverage of the columns of `box`, in a row that is covered `down` 256ths. */
static inline void make_mask_row(uint8_t *mask, size_t bytes, const struct soft_box *soft,
                                 struct box box, uint32_t down) {
	memset(mask, coverage_of(SUBPIXELS, down), bytes);
	mask[0] = coverage_of(overlap(soft->low.x, soft->high.x, box.x0), down);
	mask[box_width(box) - 1] = coverage_of(overlap(soft->low.x, soft->high.x, box.x1 - 1), down);
}

/* `box` is no wider than NARROW_COLUMNS, and all its rows are covered `down` 256ths. */
static void paint_masked(const struct shape *shape, const struct surface *to, struct box box,
                         uint32_t down) {
	struct surface window = surface_window(to, box);
	if (!box_empty(window.area)) {
		uint8_t mask[NARROW_COLUMNS + MASK_SLACK_BYTES];
		make_mask_row(mask, sizeof mask, shape_body(shape), window.area, down);
		shader_fill_mask(shape_shader(shape), &window, (struct mask){mask, 0});
	}
}

static void paint_small(const struct shape *shape, const struct surface *to) {
	const struct soft_box soft = *(const struct soft_box *)shape_body(shape);
	const struct box area = to->area;
	uint8_t mask[SMALL_SIDE + 1][SMALL_SIDE];
	int last = box_height(area) - 1;
	for (int y = 1; y < last; y++) {
		make_mask_row(mask[y], SMALL_SIDE, &soft, area, SUBPIXELS);
	}
	make_mask_row(mask[0], SMALL_SIDE, &soft, area, overlap(soft.low.y, soft.high.y, area.y0));
	make_mask_row(mask[last], SMALL_SIDE, &soft, area,
	              overlap(soft.low.y, soft.high.y, area.y1 - 1));
	shader_fill_mask(shape_shader(shape), to, (struct mask){mask[0], SMALL_SIDE});
}

static void paint_rows(const struct shape *shape, const struct surface *to, int y0, int y1) {
	const struct soft_box *soft = shape_body(shape);
	struct box rows = {shape->bounds.x0, MAX(y0, to->area.y0), shape->bounds.x1,
	                   MIN(y1, to->area.y1)};
	if (box_empty(rows)) {
		return;
	}
	uint32_t down = overlap(soft->low.y, soft->high.y, y0);
	if (box_width(rows) <= NARROW_COLUMNS) {
		paint_masked(shape, to, rows, down);
		return;
	}
	struct box middle = {rows.x0 + SIDE_COLUMNS, rows.y0, rows.x1 - SIDE_COLUMNS, rows.y1};
	struct surface window = surface_window(to, middle);
	paint_masked(shape, to, (struct box){rows.x0, rows.y0, middle.x0, rows.y1}, down);
	if (!box_empty(window.area)) {
		shader_fill(shape_shader(shape), &window, coverage_of(SUBPIXELS, down));
	}
	paint_masked(shape, to, (struct box){middle.x1, rows.y0, rows.x1, rows.y1}, down);
}

static void paint_soft(const struct shape *shape, const struct surface *to,
                       struct rasterizer *rasterizer) {
	struct surface window = prefetch_window(shape, to);
	if (MAX(box_width(shape->bounds), box_height(shape->bounds)) <= SMALL_SIDE) {
		paint_small(shape, &window);
		return;
	}
	int top = shape->bounds.y0, bottom = shape->bounds.y1 - 1;
	paint_rows(shape, &window, top, top + 1);
	paint_rows(shape, &window, top + 1, bottom);
	paint_rows(shape, &window, MAX(bottom, top + 1), bottom + 1);
}

/* The pixels that both cover alike are those inside all sides, and those along a side that stayed.
 */
static void compare_soft(const struct shape *before, const struct shape *after,
                         struct region *damage) {
	const struct soft_box *a = shape_body(before), *b = shape_body(after);
	struct box same = box_intersect(before->bounds, after->bounds);
	same.x0 += a->low.x != b->low.x;
	same.y0 += a->low.y != b->low.y;
	same.x1 -= a->high.x != b->high.x;
	same.y1 -= a->high.y != b->high.y;
	/* A gradient's middle may be copied from a strip, and where that starts follows the width. */
	if (shape_shader(before)->type != PAINT_SOLID) {
		same = (struct box){0};
	}
	add_outside(damage, before->bounds, same);
	add_outside(damage, after->bounds, same);
}

static const struct shape_type soft_type = {.paint = paint_soft, .compare = compare_soft};

void box_add_soft(struct drawing *drawing, const struct pen *pen, struct subpoint low,
                  struct subpoint high) {
	struct box touched = {low.x >> 8, low.y >> 8, (high.x + SUBPIXELS - 1) >> 8,
	                      (high.y + SUBPIXELS - 1) >> 8};
	if (low.x < high.x && low.y < high.y) {
		shape_add(drawing, pen, &soft_type, touched, &(struct soft_box){low, high},
		          sizeof(struct soft_box));
	}
}
