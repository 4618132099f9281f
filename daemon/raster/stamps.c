#include "raster/inked.h"

static size_t count_stamps(const struct shape *shape) {
	return shape_body_bytes(shape) / sizeof(struct stamp);
}

static struct box stamp_box(struct stamp stamp) {
	return (struct box){stamp.x, stamp.y, stamp.x + stamp.mask->width,
	                    stamp.y + stamp.mask->height};
}

static void paint(const struct shape *shape, const struct surface *to,
                  struct rasterizer *rasterizer) {
	const struct stamp *stamps = shape_body(shape);
	struct surface ahead = surface_window(to, shape->bounds);
	surface_prefetch(&ahead);
	for (size_t i = 0, count = count_stamps(shape); i < count; i++) {
		/* A row's padding has no coverage, and whole vectors are quicker than a part. */
		struct box box = stamp_box(stamps[i]);
		box.x1 = box.x0 + (int)stamps[i].mask->stride_bytes;
		box = box_intersect(box, to->area);
		if (!box_empty(box)) {
			struct surface window = surface_window(to, box);
			const uint8_t *row = bitmap_row(stamps[i].mask, box.y0 - stamps[i].y);
			shader_fill_mask(
				shape_shader(shape), &window,
				(struct mask){row + (box.x0 - stamps[i].x), stamps[i].mask->stride_bytes});
		}
	}
}

static bool stamps_equal(struct stamp a, struct stamp b) {
	return a.mask == b.mask && a.x == b.x && a.y == b.y;
}

static struct box box_around_stamps(const struct stamp *stamps, size_t from, size_t to) {
	struct box box = {0};
	for (size_t i = from; i < to; i++) {
		box = box_union(box, stamp_box(stamps[i]));
	}
	return box;
}

static void compare(const struct shape *before, const struct shape *after, struct region *damage) {
	const struct stamp *a = shape_body(before), *b = shape_body(after);
	size_t head = 0, a_end = count_stamps(before), b_end = count_stamps(after);
	while (head < MIN(a_end, b_end) && stamps_equal(a[head], b[head])) {
		head++;
	}
	while (head < MIN(a_end, b_end) && stamps_equal(a[a_end - 1], b[b_end - 1])) {
		a_end--;
		b_end--;
	}
	region_add(damage, box_around_stamps(a, head, a_end));
	region_add(damage, box_around_stamps(b, head, b_end));
}

static void finish(const struct shape *shape) {
	const struct stamp *stamps = shape_body(shape);
	for (size_t i = 0, count = count_stamps(shape); i < count; i++) {
		bitmap_unref(stamps[i].mask);
	}
}

static const struct shape_type stamps_type = {paint, compare, finish};

void drawing_add_stamps(struct drawing *drawing, const struct pen *pen, const struct stamp *stamps,
                        size_t count) {
	struct box clip = box_intersect(pen->clip, drawing->screen), bounds = {0};
	int64_t work = 0;
	size_t offset = drawing->used_bytes;
	shape_begin(drawing, pen, &stamps_type);
	shape_add_shader(drawing, pen, &pen->paint);
	for (size_t i = 0; i < count; i++) {
		struct box box = box_intersect(stamp_box(stamps[i]), clip);
		struct stamp *kept = box_empty(box) ? NULL : shape_extend(drawing, sizeof *kept);
		if (kept) {
			*kept = stamps[i];
			bitmap_ref(kept->mask);
			bounds = box_union(bounds, box);
			work += box_area(box);
		}
	}
	shape_end(drawing, bounds);
	inked_make_crisp(drawing, offset);
	/* Stamps that overlap cost more than the box around them. */
	drawing->work += MAX(work - box_area(bounds), 0);
}
