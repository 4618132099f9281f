#include "nodes/widgets/reading.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "protocol/words.h"

/* A number with no more decimals than this is shown as it was given. */
#define MAX_GIVEN_DECIMALS 3
/* A double holds this many digits for certain. */
#define MAX_DIGITS 15

enum severity reading_severity(const struct record *record, double number) {
	double warn = value_reading(record_find(record, F_WARN));
	double crit = value_reading(record_find(record, F_CRIT));
	double sign = crit < warn ? -1 : 1;
	return sign * number >= sign * crit   ? SEVERITY_CRIT
	       : sign * number >= sign * warn ? SEVERITY_WARN
	                                      : SEVERITY_NONE;
}

static struct notation notation_of(const struct record *record) {
	const struct value *decimals = record_find(record, F_DECIMALS);
	return (struct notation){decimals ? (int)decimals->number : -1, record_boolean(record, F_SI)};
}

static bool is_exact(double size, int decimals) {
	double scaled = size * pow(10, decimals);
	return fabs(scaled - round(scaled)) <= 1e-13 * scaled;
}

/* For three significant digits, less any zeros at the end. */
static int rounded_decimals(double size) {
	int decimals = size > 0 ? MAX(2 - (int)floor(log10(size)), 0) : 0;
	double digits = round(size * pow(10, decimals));
	for (; decimals > 0 && fmod(digits, 10) == 0; decimals--) {
		digits /= 10;
	}
	return decimals;
}

static int fewest_decimals(double size) {
	for (int decimals = 0; decimals <= MAX_GIVEN_DECIMALS; decimals++) {
		if (is_exact(size, decimals)) {
			return decimals;
		}
	}
	return rounded_decimals(size);
}

/* Scales the size to suit the prefix that it returns. Fractions stay as they are down to 0.01. */
static const char *take_prefix(double *size, int decimals) {
	static const char *const large[] = {"", "k", "M", "G", "T", "P", "E", "Z", "Y"};
	static const char *const small[] = {"", "m", "µ", "n", "p"};
	double rounds_up = 1000 - 0.5 * pow(10, -MAX(decimals, 0));
	size_t steps = 0;
	if (*size >= 1e27 || *size < 1e-12) {
		return "";
	}
	if (*size < 0.01) {
		for (; *size < rounds_up / 1000; steps++) {
			*size *= 1000;
		}
		return small[steps];
	}
	for (; *size >= rounds_up && steps + 1 < ARRAY_LENGTH(large); steps++) {
		*size /= 1000;
	}
	return large[steps];
}

struct numeral reading_format(double number, struct notation notation) {
	struct numeral numeral = {READING_DASH, "", 0};
	if (isnan(number)) {
		return numeral;
	}
	double size = fabs(number);
	if (notation.si) {
		numeral.prefix = take_prefix(&size, notation.decimals);
	}
	char digits[32];
	if (size >= pow(10, MAX_DIGITS) || (notation.decimals < 0 && size > 0 && size < 1e-5)) {
		snprintf(digits, sizeof digits, "%.3g", size);
	} else {
		numeral.decimals = notation.decimals >= 0 ? notation.decimals
		                   : notation.si          ? rounded_decimals(size)
		                                          : fewest_decimals(size);
		/* printf would round a half to the even digit, and people round it up. */
		double scale = pow(10, numeral.decimals);
		snprintf(digits, sizeof digits, "%.*f", numeral.decimals,
		         size * scale < 0x1p52 ? round(size * scale) / scale : size);
	}
	bool negative = number < 0 && strpbrk(digits, "123456789");
	snprintf(numeral.digits, sizeof numeral.digits, "%s%s", negative ? "−" : "", digits);
	return numeral;
}

/* Digits that would not survive as a number: 007, or a serial number. */
static bool is_code(const char *text) {
	return (text[0] == '0' && isdigit((unsigned char)text[1])) ||
	       strspn(text, "0123456789") > MAX_DIGITS;
}

static void parse_cell(struct reading *reading, const char *text, bool *percent) {
	if (number_is_missing(text)) {
		return;
	}
	if (!number_parse(text, NULL, &reading->number, percent)) {
		reading->number = NAN;
		reading->word = text;
		return;
	}
	if (reading->notation.si || reading->notation.decimals >= 0) {
		return;
	}
	const char *point = strchr(text, '.');
	size_t decimals = point ? strspn(point + 1, "0123456789") : 0;
	if (is_code(words_skip_space(text)) && !*percent) {
		reading->word = text;
	} else if (point && decimals <= MAX_GIVEN_DECIMALS && !strpbrk(text, "eE")) {
		reading->notation.decimals = (int)decimals;
	}
}

static struct reading read_value(const struct record *record, const struct value *value) {
	struct reading reading = {value_reading(value), NULL, record_text(record, F_UNIT),
	                          notation_of(record)};
	bool percent = value && value->kind == VALUE_PERCENT;
	if (value && value->kind == VALUE_TEXT) {
		parse_cell(&reading, value_text(value), &percent);
	}
	if (!reading.unit) {
		reading.unit = percent && !reading.word ? "%" : "";
	}
	return reading;
}

struct reading reading_from(const struct record *record, const struct value *value,
                            const struct value *target) {
	struct reading reading = read_value(record, value);
	if (!value_equal(value, target) && reading.notation.decimals < 0) {
		struct reading end = read_value(record, target);
		reading.notation.decimals = reading_format(end.number, end.notation).decimals;
	}
	return reading;
}

const char *reading_cell_text(const struct value *cell, char digits[NUMBER_TEXT_BYTES]) {
	if (cell->kind == VALUE_NUMBER) {
		return number_format(digits, cell->number);
	}
	return cell->kind == VALUE_TEXT ? value_text(cell) : "";
}

double reading_share(double number, double min, double max) {
	/* Halves, since the difference of two finite numbers can overflow. */
	double share = (number / 2 - min / 2) / (max / 2 - min / 2);
	return share > 0 ? fmin(share, 1) : 0;
}

double reading_limit(const struct record *record, enum field_id field, double fallback) {
	double limit = value_reading(record_find(record, field));
	return isnan(limit) ? fallback : limit;
}

static bool check_ends(const struct node_change *change, double min, double max) {
	const struct record *record = change->record;
	min = reading_limit(record, F_MIN, min);
	max = reading_limit(record, F_MAX, max);
	return min < max ||
	       error_set(change->error, ERROR_BAD_VALUE, record_find(record, F_MAX) ? "max" : "min",
	                 "max must be more than min, got min %.15g and max %.15g", min, max);
}

bool reading_check_scale(const struct node_change *change) {
	return check_ends(change, -INFINITY, INFINITY);
}

bool reading_check_level(const struct node_change *change) {
	return check_ends(change, 0, 100);
}
