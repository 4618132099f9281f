/* From a value to what a widget shows for it. */

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "format/judge.h"
#include "format/map.h"
#include "format/numeral.h"
#include "format/read.h"
#include "format/translation.h"
#include "protocol/ansi.h"
#include "protocol/number.h"
#include "protocol/utf8.h"

static void write_word(const struct value *value, struct shown *shown) {
	shown->is_word = true;
	if (value->kind != VALUE_TEXT) {
		char digits[NUMBER_TEXT_BYTES];
		snprintf(shown->text, sizeof shown->text, "%s%s", number_format(digits, value->number),
		         value->kind == VALUE_PERCENT ? "%" : "");
		return;
	}
	size_t length = ansi_strip(shown->text, sizeof shown->text, value_text(value));
	while (length && isspace((unsigned char)shown->text[length - 1])) {
		shown->text[--length] = '\0';
	}
}

/* Why a number is unknown. */
static const char *doubt_about(const struct format *format, double number) {
	return format_is_unexpected_future(format, number) ? "in the future"
	       : format->limit_fault == LIMIT_UNCLEAR      ? "unclear unit"
	       : format->limit_fault == LIMIT_WRONG_UNIT   ? "units differ"
	                                                   : "unclear limit";
}

/* Why a value that was not read as a number is unknown. */
static const char *doubt_about_word(const struct format *format, enum read_outcome outcome) {
	return outcome == READ_WRONG_UNIT  ? "units differ"
	       : outcome == READ_AMBIGUOUS ? "ambiguous number"
	       : format_is_time(format)    ? "not a time"
	                                   : "not a number";
}

static void write_number(const struct format *format, double number, int given_decimals,
                         struct shown *shown) {
	shown->number = number;
	shown->severity = format_severity(format, number);
	shown->reason = shown->severity == SEVERITY_UNKNOWN
	                    ? translate(format->locale, doubt_about(format, number))
	                    : NULL;
	shown->is_word = shown->has_look = shown->is_off = false;
	shown->color = 0;
	shown->decimals = 0;
	shown->redraw_in = INFINITY;
	shown->unit[0] = '\0';
	if (isnan(number)) {
		snprintf(shown->text, sizeof shown->text, FORMAT_DASH);
		return;
	}
	if (format->as == AS_DAY) {
		numeral_write_day(format, number, shown);
	} else if (format->as == AS_DURATION || format_is_time(format)) {
		numeral_write_span(format, number, shown);
	} else {
		numeral_write(format, number, given_decimals, shown);
	}
	numeral_add_prefix(format, shown->text, sizeof shown->text);
}

void shown_set_look(struct shown *shown, enum look look) {
	shown->reason = NULL;
	shown->has_look = true;
	shown->is_off = look == LOOK_OFF;
	shown->severity = look == LOOK_CRIT   ? SEVERITY_CRIT
	                  : look == LOOK_WARN ? SEVERITY_WARN
	                                      : SEVERITY_OK;
}

static void apply_look(const struct value *look, struct shown *shown) {
	if (look->kind == VALUE_COLOR) {
		shown->has_look = true;
		shown->color = look->color;
	} else {
		shown_set_look(shown, look->keyword);
	}
}

static void apply_map(const struct format *format, const struct value *value, struct shown *shown) {
	const struct value *map = part_find(&format->part, F_MAP);
	const struct record *entry = map_find_read(format, value);
	if (!entry) {
		bool judged = !isnan(shown->number) && format_needs_number(format);
		if (shown->severity == SEVERITY_OK && !judged && map_lists_healthy(map)) {
			shown->severity = SEVERITY_UNKNOWN;
		}
		return;
	}
	const struct value *text = record_find(entry, F_MAP_TEXT), *look = record_find(entry, F_LOOK);
	if (shown->is_word && isnan(shown->number)) {
		shown->severity = SEVERITY_OK;
		shown->reason = NULL;
		shown->unit[0] = '\0';
	}
	if (text) {
		write_word(text, shown);
		shown->unit[0] = '\0';
	} else if (shown->severity == SEVERITY_MISSING && value && value->kind == VALUE_TEXT &&
	           value->length) {
		write_word(value, shown);
	}
	if (look) {
		apply_look(look, shown);
	}
}

void format_show(const struct format *format, const struct value *value, struct shown *shown) {
	struct format own = format_for_value(format, value);
	struct read_result result = format_read_fully(&own, value);
	write_number(&own, result.number, result.decimals, shown);
	if (result.outcome != READ_NUMBER && result.outcome != READ_MISSING) {
		bool in_doubt = result.outcome != READ_WORD || format_needs_number(&own);
		bool takes_unit = result.outcome != READ_WRONG_UNIT && format->unit_is_given &&
		                  (own.as == AS_NUMBER || own.as == AS_TEXT);
		write_word(value, shown);
		if (own.as == AS_TEXT) {
			numeral_add_prefix(&own, shown->text, sizeof shown->text);
		}
		shown->severity = in_doubt ? SEVERITY_UNKNOWN : SEVERITY_OK;
		shown->reason =
			in_doubt ? translate(own.locale, doubt_about_word(&own, result.outcome)) : NULL;
		snprintf(shown->unit, sizeof shown->unit, "%s", takes_unit ? own.unit : "");
	} else if (result.is_code && own.as == AS_NUMBER && !own.si && own.decimals < 0) {
		write_word(value, shown);
		numeral_add_prefix(&own, shown->text, sizeof shown->text);
	}
	apply_map(&own, value, shown);
}

void format_show_number(const struct format *format, double number, struct shown *shown) {
	struct value value = {sizeof value, isnan(number) ? VALUE_MISSING : VALUE_NUMBER,
	                      .number = number};
	write_number(format, number, -1, shown);
	apply_map(format, &value, shown);
}

const char *format_verbatim(const struct value *cell, char digits[NUMBER_TEXT_BYTES]) {
	if (cell->kind == VALUE_NUMBER) {
		return number_format(digits, cell->number);
	}
	return cell->kind == VALUE_TEXT ? value_text(cell) : "";
}

static char *join(const struct shown *shown, bool spaced, char *out, size_t bytes) {
	snprintf(out, bytes, "%s%s%s", shown->text, spaced && *shown->unit ? " " : "", shown->unit);
	out[utf8_valid_length(out, strlen(out))] = '\0';
	return out;
}

char *shown_join(const struct shown *shown, char *out, size_t bytes) {
	return join(shown, strcmp(shown->unit, "°") != 0, out, bytes);
}

char *shown_join_tight(const struct shown *shown, char *out, size_t bytes) {
	return join(shown, strcmp(shown->unit, "°") != 0 && strcmp(shown->unit, "%") != 0, out, bytes);
}
