#include "nodes/controls/range.h"

#include <string.h>

#define MAX_DECIMALS 9
/* A range of fractions is taken to end by 1000 %. */
#define MAX_FRACTION 10
/* Of a step. It absorbs the error of dividing by one such as 0.1. */
#define SLACK 1e-6

struct range range_of(const struct record *record) {
	struct range range = {record_number(record, F_LOWEST), record_number(record, F_HIGHEST),
	                      record_number(record, F_STEP)};
	if (range.step == 0) {
		range.step = CLAMP(pow(10, floor(log10((range.max - range.min) / 5))), 1e-9, 1);
	}
	return range;
}

/* The fewest decimals that write every value of the range exactly. */
static int decimals_of(struct range range) {
	int decimals = 0;
	while (decimals < MAX_DECIMALS &&
	       (fabs(remainder(range.step * pow(10, decimals), 1)) > SLACK * fmin(range.step, 1) ||
	        fabs(remainder(range.min * pow(10, decimals), 1)) > SLACK)) {
		decimals++;
	}
	return decimals;
}

/*
 * Whether as=percent means a share of `max`, as for a lamp that is dimmed from 0 to 254. Otherwise
 * the values are fractions already, as for a speed from 0.5 to 2.
 */
static bool shows_share(const struct format *format, struct range range) {
	return format->as == AS_PERCENT && (range.step >= 1 || range.max > MAX_FRACTION);
}

/* The value that is 0 %. A range such as -80 to 0 dB has no other zero than its start. */
static double zero_of(struct range range) {
	return range.max > 0 ? 0 : range.min;
}

static double read_value(const struct format *format, struct range range,
                         const struct value *value) {
	double number = format_read(format, value);
	bool is_share = shows_share(format, range) && value && value->kind == VALUE_PERCENT;
	return is_share ? zero_of(range) + number * (range.max - zero_of(range)) : number;
}

static bool is_percentage(const struct value *limit) {
	return limit && (limit->kind == VALUE_PERCENT ||
	                 (limit->kind == VALUE_TEXT && strchr(value_text(limit), '%')));
}

/* Its number stays in the range's terms, as do `map` and any limits that have no % sign. */
static struct reading read_share(const struct draw_context *context, struct format format) {
	struct range range = range_of(context->record);
	if (format.limit_fault == LIMIT_NOT_A_SHARE) {
		format.limit_fault = LIMIT_SOUND;
		format.bad_limit = FIELD_NONE;
	}
	struct reading reading = {format};
	format_show(&format, context->value, &reading.shown);
	double number = read_value(&format, range, context->value);
	struct shown *shown = &reading.shown;
	if (!isnan(number) && !shown->is_word) {
		struct shown share;
		reading.format.decimals = MAX(format.decimals, 0);
		format_show_number(&reading.format,
		                   (number - zero_of(range)) / (range.max - zero_of(range)), &share);
		memcpy(shown->text, share.text, sizeof shown->text);
		bool by_share = is_percentage(record_find(context->record, F_WARN)) ||
		                is_percentage(record_find(context->record, F_CRIT));
		if (!shown->has_look) {
			shown->severity = by_share ? share.severity : format_severity(&format, number);
		}
	}
	shown->number = number;
	return reading;
}

struct reading range_reading(const struct draw_context *context) {
	struct format format = reading_format(context);
	if (shows_share(&format, range_of(context->record))) {
		return read_share(context, format);
	}
	struct reading reading = {format_for_value(&format, context->value)};
	format_show(&format, context->value, &reading.shown);
	int decimals = decimals_of(range_of(context->record));
	/* So that 21.5 steps to 22.0, and the number keeps its width. */
	if (format.decimals < 0 && format.as == AS_NUMBER && !format.si &&
	    reading.shown.decimals < decimals) {
		format.decimals = decimals;
		format_show(&format, context->value, &reading.shown);
	}
	return reading;
}

void range_put_value(const struct control_input *input, int steps) {
	struct range range = range_of(input->record);
	struct format format;
	format_init(&format, input->record, NULL, 0);
	double last = (range.max - range.min) / range.step;
	double now = (read_value(&format, range, input->value) - range.min) / range.step;
	double index = !steps       ? input->along == 1 ? ceil(last) : round(input->along * last)
	                     : isnan(now) ? 0
	               : steps > 0  ? floor(now + SLACK) + steps
	                            : ceil(now - SLACK) + steps;
	double power = pow(10, decimals_of(range));
	double number = round((range.min + index * range.step) * power) / power;
	value_put_number(input->new_value, VALUE_NUMBER, F_SETTING,
	                 CLAMP(number, range.min, range.max) + 0.0);
}

bool range_check(const struct node_change *change) {
	struct range range = range_of(change->record);
	if (range.min >= range.max) {
		return error_set(
			change->error, ERROR_BAD_VALUE, record_find(change->record, F_HIGHEST) ? "max" : "min",
			"max must be more than min, got min %.15g and max %.15g", range.min, range.max);
	}
	struct format format;
	format_init(&format, change->record, NULL, change->wall);
	/* The usual warnings take a bare number for a fraction. */
	return shows_share(&format, range) ||
	       reading_check(change, record_find(change->record, F_SETTING));
}

void range_judge(struct verdict *verdict, struct draw_context *context) {
	struct reading reading = range_reading(context);
	verdict_add_shown(verdict, NULL, &reading.shown);
}

void range_describe(struct buffer *out, struct draw_context *context) {
	struct reading reading = range_reading(context);
	reading_describe(out, &reading.shown);
}
