#include "nodes/controls/range.h"

#define MAX_DECIMALS 9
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

struct reading range_reading(const struct draw_context *context) {
	struct format format = reading_format(context);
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
	double now = (format_read(&format, input->value) - range.min) / range.step;
	double index = !steps       ? input->along == 1 ? ceil(last) : round(input->along * last)
	                     : isnan(now) ? 0
	               : steps > 0  ? floor(now + SLACK) + steps
	                            : ceil(now - SLACK) + steps;
	double power = pow(10, decimals_of(range));
	double number = round((range.min + index * range.step) * power) / power;
	value_put_number(input->new_value, VALUE_NUMBER, F_LEVEL,
	                 CLAMP(number, range.min, range.max) + 0.0);
}

bool range_check(const struct node_change *change) {
	struct range range = range_of(change->record);
	if (range.min >= range.max) {
		return error_set(
			change->error, ERROR_BAD_VALUE, record_find(change->record, F_HIGHEST) ? "max" : "min",
			"max must be more than min, got min %.15g and max %.15g", range.min, range.max);
	}
	return reading_check(change, record_find(change->record, F_LEVEL));
}

void range_describe(struct buffer *out, struct draw_context *context) {
	struct reading reading = range_reading(context);
	reading_describe(out, &reading.shown);
}
