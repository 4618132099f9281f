#include "render/stroke_and_fill.h"

#include "protocol/limits.h"
#include "render/paint.h"

struct stroke draw_stroke_style(const struct draw_context *context, double *dashes) {
	struct stroke stroke = {
		.thickness = draw_length(context, F_THICKNESS),
		.cap = record_keyword(context->record, F_CAP),
		.join = record_keyword(context->record, F_JOIN),
		.dashes = dashes,
	};
	const struct value *list = record_find(context->record, F_DASH);
	if (list) {
		value_for_each(dash, list) {
			dashes[stroke.dash_count++] = length_pixels(context->frame, dash, AXIS_SHORTER);
		}
	}
	return stroke;
}

const struct value *draw_line_paint(const struct draw_context *context) {
	const struct value *color = record_find(context->record, F_COLOR),
					   *stroke = record_find(context->record, F_STROKE);
	return stroke && (!color || color->kind == VALUE_NO_PAINT)
	           ? stroke
	           : record_get(context->record, F_COLOR);
}

bool draw_fill(struct draw_context *context, const struct value *paint, struct rect bounds,
               const struct path *path, enum fill_rule rule) {
	struct draw_paint source;
	if (!draw_paint_init(&source, context, paint, bounds)) {
		return false;
	}
	if (source.shows) {
		drawing_add_fill(context->drawing, &source.pen, path, rule);
	}
	draw_paint_finish(&source);
	return true;
}

bool draw_stroke(struct draw_context *context, const struct value *paint, struct rect bounds,
                 const struct path *path) {
	struct draw_paint source;
	if (!draw_paint_init(&source, context, paint, bounds)) {
		return false;
	}
	double dashes[LIMIT_DASHES];
	struct stroke stroke = draw_stroke_style(context, dashes);
	if (source.shows && stroke.thickness > 0) {
		drawing_add_stroke(context->drawing, &source.pen, path, &stroke);
	}
	draw_paint_finish(&source);
	return true;
}

bool draw_outline(struct draw_context *context, struct rect bounds, const struct path *path) {
	const struct value *paint = record_find(context->record, F_STROKE);
	return !paint || draw_stroke(context, paint,
	                             rect_inflate(bounds, draw_length(context, F_THICKNESS) / 2), path);
}

bool draw_outline_rect(struct draw_context *context, struct rect rect, double radius) {
	if (!record_find(context->record, F_STROKE)) {
		return true;
	}
	struct path *path = draw_path(context);
	path_add_rect(path, rect, radius);
	return draw_outline(context, rect, path);
}
