#include "render/paint.h"

#include "render/gradient.h"

/* A point of a paint, in the space that the op draws in. */
static struct point paint_point(const struct draw_context *context, const struct record *part,
                                enum field_id field) {
	struct point point = length_point(context->frame, record_get(part, field));
	return (struct point){point.x, context->upright ? -point.y : point.y};
}

static size_t read_stops(struct gradient_stop *stops, const struct value *list) {
	size_t count = 0;
	value_for_each(stop, list) {
		const struct value *pair = value_first(stop);
		stops[count++] = stop->kind == VALUE_LIST
		                     ? (struct gradient_stop){pair[0].number, pair[1].color}
		                     : (struct gradient_stop){NAN, stop->color};
	}
	gradient_spread_stops(stops, count);
	return count;
}

static struct paint make_gradient(struct draw_paint *source, const struct draw_context *context,
                                  const struct record *part) {
	struct gradient gradient = {
		.from = paint_point(context, part, record_op(part) == PART_LINEAR ? F_FROM : F_CENTER),
		.extend = record_keyword(part, F_EXTEND),
		.stop_count = read_stops(source->stops, record_get(part, F_STOPS)),
		.stops = source->stops,
	};
	if (record_op(part) == PART_LINEAR) {
		gradient.to = paint_point(context, part, F_TO);
		return (struct paint){PAINT_LINEAR, .gradient = gradient};
	}
	if (record_op(part) == PART_RADIAL) {
		gradient.radii.x = gradient.radii.y = length_field(context->frame, part, F_R);
		return (struct paint){PAINT_RADIAL, .gradient = gradient};
	}
	gradient.degrees = fmod(record_number(part, F_ANGLE), 360);
	return (struct paint){PAINT_CONIC, .gradient = gradient};
}

static bool make_pattern(struct paint *paint, struct draw_context *context,
                         const struct record *part, const char *field) {
	if (context->dry_run) {
		*paint = paint_solid(0xffffffff);
		return true;
	}
	struct image *image = draw_find_image(context, record_text(part, F_IMAGE), field);
	if (!image) {
		return false;
	}
	struct image_view view = image_whole(image);
	struct texture texture = {.repeat = true};
	if (!draw_image_ready(context, image_render(image, &view, &texture.bitmap, context->error))) {
		return false;
	}
	struct point anchor =
		record_find(part, F_ANCHOR) ? paint_point(context, part, F_ANCHOR) : context->first;
	struct matrix upright = {1, 0, 0, context->pen.y_up ? -1 : 1, anchor.x, anchor.y};
	texture.to_screen = matrix_then(upright, context->pen.transform);
	texture.nearest =
		context->pen.aliased || (texture.to_screen.b == 0 && texture.to_screen.c == 0);
	*paint = (struct paint){PAINT_BITMAP, .texture = texture};
	return true;
}

static bool is_opaque(const struct paint *paint) {
	if (paint->type == PAINT_SOLID) {
		return paint->color >> 24 == 0xff;
	}
	if (paint->type == PAINT_BITMAP) {
		return paint->texture.bitmap->opaque;
	}
	uint32_t all = ~0u;
	for (size_t i = 0; i < paint->gradient.stop_count; i++) {
		all &= paint->gradient.stops[i].color;
	}
	return all >> 24 == 0xff;
}

bool draw_paint_init(struct draw_paint *source, struct draw_context *context,
                     const struct value *paint, struct rect bounds) {
	source->pen = context->pen;
	source->shows = paint->kind != VALUE_DEFAULT && paint->kind != VALUE_NO_PAINT;
	const struct record *part = record_from_value(paint);
	if (paint->kind == VALUE_TEXT) {
		source->pen.paint =
			gradient_from_css(value_text(paint), bounds, context->pen.y_up, source->stops);
	} else if (paint->kind != VALUE_RECORD) {
		source->pen.paint = paint_solid(source->shows ? paint->color : 0);
	} else if (record_op(part) != PART_PATTERN) {
		source->pen.paint = make_gradient(source, context, part);
	} else if (!make_pattern(&source->pen.paint, context, part, fields[paint->field].name)) {
		return false;
	}
	context->opaque &= is_opaque(&source->pen.paint);
	return true;
}

void draw_paint_finish(struct draw_paint *source) {
	if (source->pen.paint.type == PAINT_BITMAP) {
		bitmap_unref(source->pen.paint.texture.bitmap);
	}
}
