/* fill, clear and flood: paint with no outline of its own. */

#include "raster/flood.h"
#include "scene/ink.h"
#include "scene/ops/ops.h"

static bool cover(struct stage *stage, struct box region) {
	const struct value *paint =
		record_get(stage->record, record_op(stage->record) == OP_CLEAR ? F_CLEAR_COLOR : F_COLOR);
	struct ink ink;
	if (!ink_init(&ink, stage, paint, stage_unproject(stage, region))) {
		return false;
	}
	if (ink.shows && stage->flood) {
		drawing_add_flood(stage->drawing, &ink.pen, stage->flood);
	} else if (ink.shows) {
		drawing_add_cover(stage->drawing, &ink.pen);
	}
	ink_finish(&ink);
	return true;
}

bool prepare_fill(struct stage *stage) {
	struct box screen = stage->studio->screen;
	/* The canvas does this by itself. With no shape to keep, it works when memory is full. */
	if (record_op(stage->record) == OP_CLEAR &&
	    value_is_opaque_color(record_get(stage->record, F_CLEAR_COLOR))) {
		stage->work = box_area(screen);
		return true;
	}
	return stage_place(stage, rect_center(rect_from_box(screen)), (struct point){0}) &&
	       cover(stage, screen);
}

/* Until its region is known, it stands for the most that it could paint. */
bool prepare_flood(struct stage *stage) {
	struct point seed = stage_position(stage);
	return stage_place(stage, seed, seed) &&
	       cover(stage, stage->flood ? flood_bounds(stage->flood) : stage->studio->screen);
}

struct point flood_op_seed(const struct stage *stage) {
	struct point center = {floor(stage->first.x) + 0.5, floor(stage->first.y) + 0.5};
	center = matrix_apply(stage->pen.transform, center);
	return (struct point){floor(center.x), floor(center.y)};
}
