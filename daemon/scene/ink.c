#include "scene/ink.h"

#include "scene/gradient.h"

/* A point of a paint, in the space that the op draws in. */
static struct point paint_point(const struct stage *stage, const struct record *part,
                                enum field_id field) {
	struct point point = studio_point(stage->studio, record_get(part, field));
	return (struct point){point.x, stage->upright ? -point.y : point.y};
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

static struct paint make_gradient(struct ink *ink, const struct stage *stage,
                                  const struct record *part) {
	struct gradient gradient = {
		.from = paint_point(stage, part, record_op(part) == PART_LINEAR ? F_FROM : F_CENTER),
		.extend = record_keyword(part, F_EXTEND),
		.stop_count = read_stops(ink->stops, record_get(part, F_STOPS)),
		.stops = ink->stops,
	};
	if (record_op(part) == PART_LINEAR) {
		gradient.to = paint_point(stage, part, F_TO);
		return (struct paint){PAINT_LINEAR, .gradient = gradient};
	}
	if (record_op(part) == PART_RADIAL) {
		gradient.radii.x = gradient.radii.y = studio_field(stage->studio, part, F_R);
		return (struct paint){PAINT_RADIAL, .gradient = gradient};
	}
	gradient.degrees = fmod(record_number(part, F_ANGLE), 360);
	return (struct paint){PAINT_CONIC, .gradient = gradient};
}

static bool make_pattern(struct paint *paint, struct stage *stage, const struct record *part,
                         const char *field) {
	if (stage->rehearsing) {
		*paint = paint_solid(0xffffffff);
		return true;
	}
	struct image *image = stage_find_image(stage, record_text(part, F_IMAGE), field);
	if (!image) {
		return false;
	}
	struct image_view view = image_whole(image);
	struct texture texture = {.repeat = true};
	if (!stage_image_ready(stage, image_render(image, &view, &texture.bitmap, stage->error))) {
		return false;
	}
	struct point anchor =
		record_find(part, F_ANCHOR) ? paint_point(stage, part, F_ANCHOR) : stage->first;
	struct matrix upright = {1, 0, 0, stage->pen.y_up ? -1 : 1, anchor.x, anchor.y};
	texture.to_screen = matrix_then(upright, stage->pen.transform);
	texture.nearest = stage->pen.aliased || (texture.to_screen.b == 0 && texture.to_screen.c == 0);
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

bool ink_init(struct ink *ink, struct stage *stage, const struct value *paint, struct rect bounds) {
	ink->pen = stage->pen;
	ink->shows = paint->kind != VALUE_DEFAULT && paint->kind != VALUE_NO_PAINT;
	const struct record *part = record_from_value(paint);
	if (paint->kind == VALUE_TEXT) {
		ink->pen.paint = gradient_from_css(value_text(paint), bounds, stage->pen.y_up, ink->stops);
	} else if (paint->kind != VALUE_RECORD) {
		ink->pen.paint = paint_solid(ink->shows ? paint->color : 0);
	} else if (record_op(part) != PART_PATTERN) {
		ink->pen.paint = make_gradient(ink, stage, part);
	} else if (!make_pattern(&ink->pen.paint, stage, part, fields[paint->field].name)) {
		return false;
	}
	stage->opaque &= is_opaque(&ink->pen.paint);
	return true;
}

void ink_finish(struct ink *ink) {
	if (ink->pen.paint.type == PAINT_BITMAP) {
		bitmap_unref(ink->pen.paint.texture.bitmap);
	}
}
