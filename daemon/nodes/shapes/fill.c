/* fill, clear and flood: paint with no outline of its own. */

#include "nodes/shapes/ops.h"
#include "raster/flood.h"
#include "render/paint.h"

static bool cover(struct draw_context *context, struct box region) {
	const struct value *paint = record_get(
		context->record, record_op(context->record) == OP_CLEAR ? F_CLEAR_COLOR : F_COLOR);
	struct draw_paint source;
	if (!draw_paint_init(&source, context, paint, draw_unproject(context, region))) {
		return false;
	}
	if (source.shows && context->flood) {
		drawing_add_flood(context->drawing, &source.pen, context->flood);
	} else if (source.shows) {
		drawing_add_cover(context->drawing, &source.pen);
	}
	draw_paint_finish(&source);
	return true;
}

bool prepare_fill(struct draw_context *context) {
	struct box screen = context->resources->screen;
	/* The canvas does this by itself. With no shape to keep, it works when memory is full. */
	if (record_op(context->record) == OP_CLEAR &&
	    value_is_opaque_color(record_get(context->record, F_CLEAR_COLOR))) {
		context->work = box_area(screen);
		return true;
	}
	return draw_place(context, rect_center(rect_from_box(screen)), (struct point){0}) &&
	       cover(context, screen);
}

/* Until its region is known, it stands for the most that it could paint. */
bool prepare_flood(struct draw_context *context) {
	struct point seed = draw_position(context);
	return draw_place(context, seed, seed) &&
	       cover(context,
	             context->flood ? flood_bounds(context->flood) : context->resources->screen);
}

struct point flood_op_seed(const struct draw_context *context) {
	struct point center = {floor(context->first.x) + 0.5, floor(context->first.y) + 0.5};
	center = matrix_apply(context->pen.transform, center);
	return (struct point){floor(center.x), floor(center.y)};
}
