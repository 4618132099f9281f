#include "nodes/widgets/reading.h"

#include <stdio.h>
#include <string.h>

#include "protocol/json_writer.h"
#include "protocol/utf8.h"

struct format reading_format(const struct draw_context *context) {
	struct format format;
	format_init(&format, context->record, &context->resources->locale, context->wall);
	return format;
}

static struct reading reading_of_value(const struct format *format, const struct value *value) {
	struct reading reading = {format_for_value(format, value)};
	format_show(format, value, &reading.shown);
	return reading;
}

struct reading reading_of_field(struct draw_context *context, enum field_id field) {
	const struct value *value = record_find(context->record, field);
	const struct value *target = record_find(context->target, field);
	struct format format = reading_format(context);
	struct reading reading = reading_of_value(&format, target);
	/* The numbers between two that `map` names mean nothing, so such a value does not count up. */
	if (!value_equal(value, target) && !reading.shown.is_word &&
	    !record_find(context->record, F_MAP)) {
		format.rounds_freely = true;
		format.decimals = reading.shown.decimals;
		reading = reading_of_value(&format, value);
	}
	draw_changes_in(context, reading.shown.redraw_in);
	return reading;
}

struct reading reading_of_number(const struct format *format, double number) {
	struct reading reading = {*format};
	format_show_number(format, number, &reading.shown);
	return reading;
}

struct reading reading_of_word(const char *word) {
	struct reading reading = {.shown = {.number = NAN, .is_word = true, .redraw_in = INFINITY}};
	size_t length = utf8_valid_length(word, strnlen(word, sizeof reading.shown.text - 1));
	memcpy(reading.shown.text, word, length);
	return reading;
}

struct paint reading_paint(const struct card *card, const struct shown *shown, struct paint plain) {
	if (card->context->stale || (card->colors.mono && !card->colors.inks)) {
		return plain;
	}
	if (severity_is_alarm(shown->severity)) {
		return paint_solid(card_severity_color(card, shown->severity));
	}
	if (shown->color) {
		return paint_solid(card_tint(card, shown->color));
	}
	if (shown->is_off || shown->severity == SEVERITY_MISSING) {
		return paint_solid(card->colors.muted);
	}
	return shown->has_look ? paint_solid(card_severity_color(card, SEVERITY_OK)) : plain;
}

void reading_describe(struct buffer *out, const struct shown *shown) {
	char text[FORMAT_TEXT_BYTES + FORMAT_UNIT_BYTES];
	json_put_string(out, "shown", shown_join(shown, text, sizeof text));
	json_put_string(out, "severity", severity_name(shown->severity));
}

static bool check_ends(const struct node_change *change, double min, double max) {
	return !(min >= max) ||
	       error_set(change->error, ERROR_BAD_VALUE,
	                 record_find(change->record, F_MAX) ? "max" : "min",
	                 "max must be more than min, got min %.15g and max %.15g", min, max);
}

bool reading_check(const struct node_change *change, const struct value *value) {
	struct format format;
	format_init(&format, change->record, NULL, change->wall);
	format_check(&format, value, change->warning);
	return check_ends(change, format.min, format.max);
}

bool reading_check_level(const struct node_change *change) {
	struct format format;
	format_init(&format, change->record, NULL, change->wall);
	format_check(&format, record_find(change->record, F_LEVEL), change->warning);
	return check_ends(change, format_level_min(&format), format_level_max(&format));
}
