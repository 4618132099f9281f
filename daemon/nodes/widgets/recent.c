#include "nodes/widgets/recent.h"

#include <string.h>

#include "protocol/json_writer.h"
#include "protocol/limits.h"
#include "render/verdict.h"

static enum field_id value_field(const struct record *record) {
	return ops[record_op(record)].payload;
}

/* There is room for it. */
static void push(struct recent *recent, double number) {
	samples_keep_last(&recent->samples, LIMIT_TREND - 1);
	samples_append(&recent->samples, 0, false)->value = isfinite(number) ? number : NAN;
}

/* Returns whether the numbers so far were dropped. */
static bool set_meaning(struct recent *recent, const struct format *format) {
	bool are_rates = record_boolean(format->record, F_RATE);
	const char *unit = format->unit_is_given ? format->unit : "";
	if (recent->are_rates == are_rates && recent->as == format->as &&
	    recent->bare_size == format->bare_size && strcmp(recent->unit, unit) == 0) {
		return false;
	}
	*recent = (struct recent){are_rates, format->as, .bare_size = format->bare_size,
	                          .samples = recent->samples};
	recent->samples.count = 0;
	memcpy(recent->unit, unit, strlen(unit) + 1);
	return true;
}

/*
 * The list comes from a dump or from saved state, so nobody knows when its counter was read. The
 * next reading therefore starts the counter anew.
 */
static void replace(struct recent *recent, const struct format *format, const struct value *list) {
	recent->counter = (struct counter){0};
	recent->samples.count = 0;
	value_for_each(item, list) {
		push(recent, item->kind == VALUE_NUMBER ? item->number : format_read(format, item));
	}
}

bool recent_update(void **state, const struct node_change *change) {
	const struct record *record = change->record, *update = change->update;
	if (!record_boolean(record, F_RATE) && !record_boolean(record, F_TREND)) {
		recent_destroy(*state);
		*state = NULL;
		return true;
	}
	struct recent *recent = *state ? *state : budget_calloc(change->budget, 1, sizeof *recent);
	if (!recent || !samples_reserve(&recent->samples, change->budget, LIMIT_TREND)) {
		recent_destroy(*state ? NULL : recent);
		return error_no_memory(change->error);
	}
	*state = recent;
	struct format format;
	format_init(&format, record, NULL, change->wall);
	bool emptied = set_meaning(recent, &format);
	bool has_new_value = record_mentions(update, value_field(record));
	double number = format_read(&format, record_find(record, value_field(record)));
	if (record_find(update, F_RECENT)) {
		replace(recent, &format, record_find(update, F_RECENT));
	} else if (recent->are_rates && has_new_value) {
		double time = change->now - record_number(update, F_AGE);
		push(recent, counter_advance(&recent->counter, number, time));
	} else if (!recent->are_rates && (has_new_value || (emptied && !isnan(number)))) {
		push(recent, number);
	}
	return true;
}

void recent_encode(struct buffer *out, const void *state, double now, double wall) {
	const struct recent *recent = state;
	json_open(out, "recent", '[');
	for (size_t i = 0; i < recent->samples.count; i++) {
		json_put_number(out, NULL, samples_at(&recent->samples, i)->value);
	}
	json_close(out, ']');
}

void recent_destroy(void *state) {
	struct recent *recent = state;
	if (recent) {
		samples_finish(&recent->samples);
		budget_free(recent);
	}
}

struct reading recent_reading(struct draw_context *context) {
	const struct recent *recent = context->state;
	if (!recent || !recent->are_rates) {
		return reading_of_field(context, value_field(context->record));
	}
	struct format format = reading_format(context);
	size_t count = recent->samples.count;
	return reading_of_number(&format, count ? samples_at(&recent->samples, count - 1)->value : NAN);
}

void recent_judge(struct verdict *verdict, struct draw_context *context) {
	struct reading reading = recent_reading(context);
	verdict_add_only(verdict, record_find(context->record, value_field(context->record)),
	                 &reading.shown);
}

void recent_describe(struct buffer *out, struct draw_context *context) {
	struct reading reading = recent_reading(context);
	reading_describe(out, &reading.shown);
}
