/* fill, clear and flood: paint with no outline of its own. */

#include "nodes/shapes/shape.h"
#include "raster/flood.h"

static bool cover(struct draw_context *context, enum field_id field, struct box region) {
	struct draw_paint paint;
	if (!draw_paint_init(&paint, context, record_get(context->record, field),
	                     draw_unproject(context, region))) {
		return false;
	}
	if (paint.shows && context->flood) {
		drawing_add_flood(context->drawing, &paint.pen, context->flood);
	} else if (paint.shows) {
		paint.pen.clip = box_intersect(paint.pen.clip, context->frame);
		drawing_add_cover(context->drawing, &paint.pen);
	}
	draw_paint_finish(&paint);
	return true;
}

static bool cover_frame(struct draw_context *context, enum field_id field) {
	struct point center = {box_width(context->frame) / 2.0, box_height(context->frame) / 2.0};
	return draw_place(context, center, (struct point){0}) && cover(context, field, context->frame);
}

static bool prepare_fill(struct draw_context *context) {
	return cover_frame(context, F_COLOR);
}

/* The canvas takes one colour by itself. That needs no shape, so it works when memory is full. */
static bool prepare_clear(struct draw_context *context) {
	if (!value_is_opaque_color(record_get(context->record, F_CLEAR_COLOR))) {
		return cover_frame(context, F_CLEAR_COLOR);
	}
	context->work = box_area(context->screen);
	return true;
}

/* Until its region is known, it stands for the most that it could paint. */
static bool prepare_flood(struct draw_context *context) {
	struct point seed = draw_position(context);
	return draw_place(context, seed, seed) &&
	       cover(context, F_COLOR, context->flood ? flood_bounds(context->flood) : context->screen);
}

const struct node_type fill_type = {.draw = prepare_fill};
const struct node_type clear_type = {.draw = prepare_clear};
const struct node_type flood_type = {.draw = prepare_flood};
