/* The warnings about a value or a limit that cannot be what was meant. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "format/calendar.h"
#include "format/judge.h"
#include "format/map.h"
#include "format/read.h"
#include "protocol/ansi.h"
#include "protocol/words.h"

#define QUOTE_BYTES 48

/* The value as it was given, shortened for a message. */
static const char *quote(char out[QUOTE_BYTES], const struct value *value) {
	if (value->kind == VALUE_TEXT) {
		ansi_strip(out, QUOTE_BYTES, words_skip_space(value_text(value)));
	} else {
		snprintf(out, QUOTE_BYTES, "%.15g%s", value->number,
		         value->kind == VALUE_PERCENT ? "%" : "");
	}
	return out;
}

static const char *measure_of(const struct format *format) {
	return *format->unit ? format->unit : format->prefix;
}

static bool check_limits(const struct format *format, const struct value *value,
                         struct error *error) {
	if (!format->bad_limit) {
		return true;
	}
	const struct value *limit = part_find(&format->part, format->bad_limit);
	const char *name = fields[format->bad_limit].name;
	char text[QUOTE_BYTES], given[QUOTE_BYTES];
	quote(text, limit);
	switch (format->limit_fault) {
	case LIMIT_NOT_A_SHARE:
		return error_set(error, ERROR_BAD_VALUE, name,
		                 "with as=percent, a bare 1 is 100 %%; write %s=%s%%", name, text);
	case LIMIT_REVERSED:
		return error_set(error, ERROR_BAD_VALUE, name, "%s \"%s\" ends below its start", name,
		                 text);
	case LIMIT_UNCLEAR:
		return isnan(format_read_fully(format, value).number) ||
		       error_set(
				   error, ERROR_BAD_VALUE, name,
				   "only one of value \"%s\" and %s \"%s\" has a letter, which may be a prefix "
				   "or a unit; say which with si=true, unit= or as=",
				   quote(given, value), name, text);
	default:
		return error_set(error, ERROR_BAD_VALUE, name, "%s \"%s\" does not convert to %s", name,
		                 text, measure_of(format));
	}
}

/* Limits of days that fall, as in warn=30d crit=7d, count down to a date such as an expiry. */
static bool check_age(const struct format *format, double age, struct error *error) {
	bool counts_down =
		format->as == AS_AGO && !format->crit.is_band && format->crit.low >= DAY_SECONDS;
	return !(counts_down || format_is_unexpected_future(format, age)) ||
	       error_set(error, ERROR_BAD_VALUE, "as",
	                 "%sas=ago judges how long ago a time was; as=until judges how long is left",
	                 age < 0 ? "value is in the future, and " : "");
}

static bool check_value(const struct format *format, const struct value *value,
                        struct error *error) {
	struct read_result result = format_read_fully(format, value);
	char text[QUOTE_BYTES];
	switch (result.outcome) {
	case READ_WRONG_UNIT:
		return error_set(error, ERROR_BAD_VALUE, "value", "value \"%s\" does not convert to %s",
		                 quote(text, value), measure_of(format));
	case READ_AMBIGUOUS:
		return error_set(error, ERROR_BAD_VALUE, "value", "value \"%s\" is ambiguous%s",
		                 quote(text, value),
		                 strchr(value_text(value), ':')
		                     ? ": give unit=s if it is minutes and seconds, or unit=min if it is "
		                       "hours and minutes"
		                     : QUANTITY_COMMA_ADVICE);
	case READ_WORD:
		return !format_needs_number(format) ||
		       error_set(error, ERROR_BAD_VALUE, "value",
		                 "value \"%s\" is not %s, so it cannot be judged; map gives words a look",
		                 quote(text, value),
		                 format_is_time(format) ? "an epoch or ISO 8601 time" : "a number");
	case READ_NUMBER:
		return check_age(format, result.number, error);
	default:
		return true;
	}
}

bool format_check(const struct format *format, const struct value *value, struct error *error) {
	struct format own = format_for_value(format, value);
	return check_limits(&own, value, error) &&
	       (!value || map_find_read(&own, value) || check_value(&own, value, error));
}
