#include "model/easing.h"

#include <stdio.h>
#include <string.h>

#include "model/length.h"
#include "protocol/number.h"

struct blend {
	struct buffer *out;
	struct box frame;
	double t;
};

static void blend_record(const struct blend *blend, const struct record *from,
                         const struct record *to);

static double lerp(double from, double to, double t) {
	return CLAMP(from * (1 - t) + to * t, MIN(from, to), MAX(from, to));
}

static uint32_t blend_colors(uint32_t from, uint32_t to, double t) {
	double alpha = lerp(from >> 24, to >> 24, t);
	uint32_t color = (uint32_t)lround(alpha) << 24;
	for (int shift = 0; alpha > 0 && shift < 24; shift += 8) {
		double premultiplied =
			lerp((from >> shift & 0xff) * (from >> 24), (to >> shift & 0xff) * (to >> 24), t);
		color |= (uint32_t)MIN(lround(premultiplied / alpha), 0xff) << shift;
	}
	return color;
}

/* A stat's value is text, as the CLI sends it, and counts with as many decimals as its target. */
static bool blend_word(const struct blend *blend, const struct value *from,
                       const struct value *to) {
	double start = value_reading(from), end = value_reading(to);
	bool percent = false;
	if ((from->kind == VALUE_TEXT && !number_parse(value_text(from), NULL, &start, &percent)) ||
	    (to->kind == VALUE_TEXT && !number_parse(value_text(to), NULL, &end, &percent)) ||
	    !(fabs(start) < 1e15 && fabs(end) < 1e15) || start == end) {
		return false;
	}
	double number = lerp(start, end, blend->t);
	if (to->kind != VALUE_TEXT) {
		value_put_number(blend->out, VALUE_NUMBER, to->field, number);
		return true;
	}
	const char *point = strchr(value_text(to), '.');
	int decimals = point ? (int)MIN(strspn(point + 1, "0123456789"), 10) : 0;
	char text[NUMBER_TEXT_BYTES];
	int length = snprintf(text, sizeof text, "%.*f%s", decimals, number,
	                      strchr(value_text(to), '%') ? "%" : "");
	value_put_data(blend->out, VALUE_TEXT, to->field, text, length);
	return true;
}

static void blend_numbers(const struct blend *blend, const struct value *from,
                          const struct value *to, enum field_id field, enum axis axis) {
	if (from->kind == to->kind || fields[field].type == TYPE_READING) {
		value_put_number(blend->out, to->kind, field, lerp(from->number, to->number, blend->t));
	} else {
		value_put_number(blend->out, VALUE_NUMBER, field,
		                 lerp(length_pixels(blend->frame, from, axis),
		                      length_pixels(blend->frame, to, axis), blend->t));
	}
}

/* Whether it is a colour, or the lack of a paint, which fades as transparent does. */
static bool find_color(const struct value *value, uint32_t *color) {
	*color = value->kind == VALUE_COLOR ? value->color : 0;
	return value->kind == VALUE_COLOR || value->kind == VALUE_NO_PAINT;
}

/* False, with nothing written, if there are no values between the two. */
static bool blend_value(const struct blend *blend, const struct value *from, const struct value *to,
                        enum field_id field, enum axis axis) {
	if (fields[field].type == TYPE_CELL) {
		return blend_word(blend, from, to);
	}
	uint32_t colors[2];
	if (!isnan(value_reading(from)) && !isnan(value_reading(to))) {
		blend_numbers(blend, from, to, field, axis);
	} else if (find_color(from, &colors[0]) && find_color(to, &colors[1]) &&
	           (colors[0] || colors[1])) {
		value_put_color(blend->out, field, blend_colors(colors[0], colors[1], blend->t));
	} else if (from->kind == VALUE_RECORD && to->kind == VALUE_RECORD && from->op == to->op) {
		blend_record(blend, record_from_value(from), record_from_value(to));
	} else if (from->kind == VALUE_LIST && to->kind == VALUE_LIST && from->count == to->count) {
		size_t offset = value_open(blend->out, VALUE_LIST, field), index = 0;
		const struct value *start = value_first(from);
		value_for_each(end, to) {
			enum axis in_turn = index++ % 2 ? AXIS_Y : AXIS_X;
			if (!blend_value(blend, start, end, field, field == F_DASH ? AXIS_SHORTER : in_turn)) {
				value_put_copy(blend->out, end);
			}
			start = value_next(start);
		}
		value_close(blend->out, offset);
	} else {
		return false;
	}
	return true;
}

static bool eases(enum field_id field) {
	enum field_type type = fields[field].type;
	return !(fields[field].flags & FIELD_JUMPS) && type != TYPE_INTEGER && type != TYPE_DURATION &&
	       type != TYPE_WEIGHT;
}

static const struct value identity_transform[] = {
	{7 * sizeof(struct value), VALUE_LIST, F_TRANSFORM, .count = 6},
	{sizeof(struct value), VALUE_NUMBER, F_TRANSFORM, .number = 1},
	{sizeof(struct value), VALUE_NUMBER, F_TRANSFORM, .number = 0},
	{sizeof(struct value), VALUE_NUMBER, F_TRANSFORM, .number = 0},
	{sizeof(struct value), VALUE_NUMBER, F_TRANSFORM, .number = 1},
	{sizeof(struct value), VALUE_NUMBER, F_TRANSFORM, .number = 0},
	{sizeof(struct value), VALUE_NUMBER, F_TRANSFORM, .number = 0},
};

static const struct value *value_or_default(const struct record *record, enum field_id field) {
	bool untransformed = field == F_TRANSFORM && !record_find(record, field);
	return untransformed ? identity_transform : record_get(record, field);
}

static void blend_record(const struct blend *blend, const struct record *from,
                         const struct record *to) {
	size_t offset = value_open_record(blend->out, record_op(to), to->head.field);
	value_for_each(end, &to->head) {
		enum field_id field = end->field;
		if (!eases(field) ||
		    !blend_value(blend, value_or_default(from, field), end, field, fields[field].axis)) {
			value_put_copy(blend->out, end);
		}
	}
	value_for_each(start, &from->head) {
		enum field_id field = start->field;
		if (eases(field) && !record_mentions(to, field)) {
			blend_value(blend, start, value_or_default(to, field), field, fields[field].axis);
		}
	}
	value_close(blend->out, offset);
}

void easing_finish(struct easing *easing) {
	budget_free(easing->from);
	*easing = (struct easing){0};
}

const struct record *easing_record(const struct easing *easing, struct buffer *out,
                                   const struct record *to, struct box frame, double now) {
	double t = transition_progress(easing->transition, now);
	if (t == 1) {
		return to;
	}
	blend_record(&(struct blend){out, frame, t}, easing->from, to);
	return out->failed ? to : record_in(out);
}

double easing_number(const struct easing *easing, const struct record *to, enum field_id field,
                     double now) {
	double t = transition_progress(easing->transition, now), end = record_number(to, field);
	return t == 1 ? end : lerp(record_number(easing->from, field), end, t);
}

void easing_update(struct easing *easing, struct budget *budget, const struct record *old,
                   const struct record *update, struct box frame, double now) {
	struct transition transition = {now, record_number(update, F_ANIMATE)};
	struct buffer from = budget_buffer(budget);
	if (transition.duration > 0) {
		if (easing_record(easing, &from, old, frame, now) == old) {
			value_put_copy(&from, &old->head);
		}
	} else if (transition_progress(easing->transition, now) < 1) {
		transition = easing->transition;
		record_merge(&from, easing->from, update, FIELD_TRANSIENT | FIELD_JUMPS);
	}
	easing_finish(easing);
	if (from.failed || !from.data) {
		buffer_finish(&from);
		return;
	}
	*easing = (struct easing){(struct record *)from.data, transition};
}
