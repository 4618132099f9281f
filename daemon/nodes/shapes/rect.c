/* rect and pixel. */

#include "nodes/shapes/shape.h"

static bool add_rect(struct draw_context *context, struct rect rect) {
	struct draw_paint paint;
	if (!draw_paint_init(&paint, context, record_get(context->record, F_COLOR), rect)) {
		return false;
	}
	double radius = draw_length(context, F_RADIUS);
	if (paint.shows) {
		drawing_add_rect(context->drawing, &paint.pen, rect, radius,
		                 draw_length(context, F_FEATHER),
		                 record_keyword(context->record, F_FALLOFF));
	}
	draw_paint_finish(&paint);
	return draw_outline_rect(context, rect, radius);
}

static bool prepare_rect(struct draw_context *context) {
	struct rect rect = draw_box(context);
	return draw_place(context, rect_center(rect), (struct point){rect.x, rect.y}) &&
	       add_rect(context, rect);
}

static bool prepare_pixel(struct draw_context *context) {
	struct point at = draw_position(context);
	struct rect rect = {floor(at.x), floor(at.y), 1, 1};
	if (!draw_place(context, rect_center(rect), (struct point){rect.x, rect.y})) {
		return false;
	}
	/* It stays one pixel where the centre of the screen falls between two. */
	context->pen.aliased |= !record_find(context->record, F_TRANSFORM);
	return add_rect(context, rect);
}

const struct node_type rect_type = {.draw = prepare_rect};
const struct node_type pixel_type = {.draw = prepare_pixel};
