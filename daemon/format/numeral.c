/* Writing a number: its prefix, and digits that stay on its side of every threshold. */

#include "format/numeral.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/quantity.h"
#include "protocol/utf8.h"

/* A number with no more decimals than this is shown as it was given. */
#define MAX_GIVEN_DECIMALS 3
/* A double holds this many digits for certain. */
#define MAX_DIGITS 15
#define DIGITS_BYTES 48

static bool is_exact(double size, int decimals) {
	double scaled = size * pow(10, decimals);
	return fabs(scaled - round(scaled)) <= 1e-13 * scaled;
}

/* For three significant digits, less any zeros at the end. */
static int rounded_decimals(double size) {
	int decimals = size > 1e-100 ? MAX(2 - (int)floor(log10(size)), 0) : 0;
	double digits = round(size * pow(10, decimals));
	for (; decimals > 0 && fmod(digits, 10) == 0; decimals--) {
		digits /= 10;
	}
	return decimals;
}

static int fewest_decimals(double size, int most_exact) {
	for (int decimals = 0; decimals <= most_exact; decimals++) {
		if (is_exact(size, decimals)) {
			return decimals;
		}
	}
	return rounded_decimals(size);
}

static struct format_scale make_scale(const struct format *format, double size, const char *prefix,
                                      const char *stem) {
	struct format_scale scale = {size};
	/* With prefix=€, a unit of € or €/kWh does not say it again. */
	size_t repeated = quantity_currency_length(stem);
	stem += strncmp(stem, format->prefix, repeated) == 0 ? repeated : 0;
	snprintf(scale.prefix, sizeof scale.prefix, "%s", prefix);
	snprintf(scale.unit, sizeof scale.unit, "%s%s%s%s", prefix, stem, *format->suffix ? " " : "",
	         format->suffix);
	scale.unit[utf8_valid_length(scale.unit, strlen(scale.unit))] = '\0';
	return scale;
}

static struct format_scale choose_time_scale(const struct format *format, double seconds) {
	static const struct {
		double from, seconds;
		const char *name;
	} units[] = {{3 * 86400, 86400, "d"}, {3 * 3600, 3600, "h"}, {180, 60, "min"}, {1, 1, "s"},
	             {1e-3, 1e-3, "ms"},      {1e-6, 1e-6, "µs"},    {0, 1e-9, "ns"}};
	size_t i = 0;
	while (i + 1 < ARRAY_LENGTH(units) && (seconds > 0 ? seconds : 1) < units[i].from) {
		i++;
	}
	return make_scale(format, units[i].seconds / format->bare_size, units[i].name, "");
}

/* Which power of `base` suits the size. */
static int choose_power(double size, double base, enum unit_kind kind) {
	/* With no unit that is known to take "m", 0.25 is clearer than 250 m. */
	double smallest_plain = kind == UNIT_METRIC ? 1 : kind == UNIT_OTHER ? 0.01 : 0;
	if (size >= 1e27 || size < 1e-12 || (kind == UNIT_UNPREFIXED && size < 1e6)) {
		return 0;
	}
	int power = 0;
	while (power < 8 && size >= pow(base, power + 1)) {
		power++;
	}
	while (power > -4 && size < smallest_plain && size < pow(base, power)) {
		power--;
	}
	return power;
}

struct format_scale format_choose_scale(const struct format *format, double largest) {
	static const char *const metric[] = {"p", "n", "µ", "m", "",  "k", "M",
	                                     "G", "T", "P", "E", "Z", "Y"};
	static const char *const binary[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi"};
	double size = fabs(largest) * format->bare_size;
	if (format->as == AS_DURATION || format_is_time(format)) {
		return choose_time_scale(format, size);
	}
	if (format->multiple.size && !format->si && quantity_split_unit(format->unit).prefix == 1) {
		return make_scale(format, format->multiple.size, format->multiple.name, format->unit);
	}
	if (!(format->si || format->as == AS_BYTES) || !(size > 0 && size < INFINITY)) {
		return make_scale(format, 1 / format->bare_size, "", format->unit);
	}
	struct unit_parts parts = quantity_split_unit(format->unit);
	bool in_1024s = parts.kind == UNIT_DATA && (parts.binary || !format->si);
	double base = in_1024s ? 1024 : 1000;
	int power = choose_power(quantity_round_off(size * parts.prefix), base, parts.kind);
	return make_scale(format, pow(base, power) / (parts.prefix * format->bare_size),
	                  in_1024s ? binary[power] : metric[power + 4], parts.stem);
}

static int compare(double a, double b) {
	return (a > b) - (a < b);
}

/* A number to write and the thresholds near it, all as they would show. */
struct rounding {
	double number;
	struct threshold {
		double at;
		int side;       /* The side that the digits must be on. */
		bool may_touch; /* Digits that equal the threshold would read the same. */
	} thresholds[2 + FORMAT_MAX_THRESHOLDS];
	int count;
};

static double scale_down(double number, const struct format_scale *scale) {
	return quantity_round_off(number / scale->size);
}

/* `own_side` is the side that a value equal to the threshold belongs to, or 0. */
static void add_threshold(struct rounding *rounding, const struct format_scale *scale,
                          double number, double threshold, int own_side) {
	if (!isfinite(threshold)) {
		return;
	}
	struct threshold added = {scale_down(threshold, scale), compare(number, threshold)};
	if (added.at == rounding->number) {
		added.may_touch = added.side != -own_side || !own_side;
		added.side = added.side ? added.side : own_side;
		/* It is too near for 15 digits to tell, so the last digit moves to its side. */
		rounding->number += added.may_touch ? 0 : added.side * fmax(2e-14 * fabs(added.at), 1e-300);
	}
	rounding->thresholds[rounding->count++] = added;
}

static struct rounding find_thresholds(const struct format *format,
                                       const struct format_scale *scale, double number) {
	struct rounding rounding = {scale_down(number, scale)};
	if (!format->rounds_freely) {
		double whole = *format->unit == '%' ? 100 / format->bare_size : NAN;
		add_threshold(&rounding, scale, number, 0, 0);
		add_threshold(&rounding, scale, number, whole, 0);
		struct format_threshold limits[FORMAT_MAX_THRESHOLDS];
		for (int i = 0, count = format_thresholds(format, limits); i < count; i++) {
			add_threshold(&rounding, scale, number, limits[i].number, limits[i].side);
		}
	}
	return rounding;
}

static bool keeps_its_side(const struct rounding *rounding, const char *digits) {
	double rounded = strtod(digits, NULL);
	for (int i = 0; i < rounding->count; i++) {
		const struct threshold *threshold = &rounding->thresholds[i];
		int side = compare(rounded, threshold->at);
		if (side != threshold->side && !(side == 0 && threshold->may_touch)) {
			return false;
		}
	}
	return true;
}

static void print_fixed(char digits[DIGITS_BYTES], double number, int decimals) {
	/* printf would round a half to the even digit, and people round it up. */
	double scale = pow(10, decimals);
	double rounded = fabs(number) * scale < 0x1p52 ? round(number * scale) / scale : number;
	snprintf(digits, DIGITS_BYTES, "%.*f", decimals, rounded + 0.0);
}

/* Adds decimals until the digits are on the right sides. Returns how many there are. */
static int print_digits(char digits[DIGITS_BYTES], const struct rounding *rounding, int decimals) {
	double size = fabs(rounding->number);
	bool tiny = size > 0 && size < 1e-5 && size * pow(10, decimals) < 1000;
	for (; size < 1e15 && decimals <= MAX_DIGITS + 5; decimals++) {
		print_fixed(digits, rounding->number, decimals);
		if (keeps_its_side(rounding, digits)) {
			return decimals;
		}
		if (tiny) {
			break;
		}
	}
	for (int precision = 3; precision <= MAX_DIGITS + 2; precision++) {
		snprintf(digits, DIGITS_BYTES, "%.*g", precision, rounding->number);
		if (keeps_its_side(rounding, digits)) {
			break;
		}
	}
	return 0;
}

static int choose_decimals(const struct format *format, double size, int given) {
	if (format->decimals >= 0) {
		return format->decimals;
	}
	if (size < 1e-5) {
		return 0;
	}
	if (format->as == AS_PERCENT) {
		return fewest_decimals(size, 2);
	}
	if (format->si || format->as != AS_NUMBER || part_get(&format->part, F_RATE)->boolean) {
		return rounded_decimals(size);
	}
	return given >= 0 && given <= MAX_GIVEN_DECIMALS ? given
	                                                 : fewest_decimals(size, MAX_GIVEN_DECIMALS);
}

/* Returns the size of the number that the digits spell. */
static double write_scaled(const struct format *format, const struct format_scale *scale,
                           double number, int given_decimals, struct shown *shown) {
	char digits[DIGITS_BYTES];
	struct rounding rounding = find_thresholds(format, scale, number);
	int decimals = choose_decimals(format, fabs(rounding.number), given_decimals);
	shown->decimals = print_digits(digits, &rounding, decimals);
	locale_write_number(format->locale, shown->text, sizeof shown->text, digits);
	memcpy(shown->unit, scale->unit, sizeof shown->unit);
	return fabs(strtod(digits, NULL)) * scale->size;
}

void numeral_write(const struct format *format, double number, int given_decimals,
                   struct shown *shown) {
	struct format_scale scale = format_choose_scale(format, isinf(number) ? 0 : number);
	if (isinf(number / scale.size)) {
		snprintf(shown->text, sizeof shown->text, "%s∞", number < 0 ? "−" : "");
		memcpy(shown->unit, scale.unit, sizeof shown->unit);
		return;
	}
	double rounded = write_scaled(format, &scale, number, given_decimals, shown);
	/* 999,999 rounds to 1000 k, which is better written as 1 M. */
	struct format_scale larger = format_choose_scale(format, rounded);
	if (rounded > fabs(number) && larger.size > scale.size) {
		write_scaled(format, &larger, number, given_decimals, shown);
	}
}

void numeral_add_prefix(const struct format *format, char *text, size_t bytes) {
	size_t length = strlen(format->prefix);
	if (length && strlen(text) + length < bytes) {
		text += strncmp(text, "−", strlen("−")) == 0 ? strlen("−") : *text == '-';
		memmove(text + length, text, strlen(text) + 1);
		memcpy(text, format->prefix, length);
	}
}

void format_tick(const struct format *format, const struct format_scale *scale, double number,
                 double step, bool with_unit, char *out, size_t bytes) {
	char digits[DIGITS_BYTES], text[2 * DIGITS_BYTES + FORMAT_PREFIX_BYTES];
	double size = fabs(number);
	if (size >= 1e15 || (step > 0 ? step < 1e-10 : size < 1e-5)) {
		int needed = step > 0 && size > step ? (int)ceil(log10(size / step)) + 1 : 0;
		snprintf(digits, sizeof digits, "%.*g", CLAMP(needed, 3, MAX_DIGITS), number);
	} else {
		int decimals = step > 0 ? MAX((int)ceil(-log10(step) - 1e-6), 0)
		                        : fewest_decimals(size, MAX_GIVEN_DECIMALS);
		print_fixed(digits, number, decimals + (step > 0 && !is_exact(step, decimals)));
	}
	locale_write_number(format->locale, text, sizeof text, digits);
	numeral_add_prefix(format, text, sizeof text);
	const char *unit = with_unit ? scale->unit : scale->prefix;
	bool spaced = with_unit && *unit && strcmp(unit, "%") != 0 && strcmp(unit, "°") != 0;
	snprintf(out, bytes, "%s%s%s", number ? text : "0", number && spaced ? " " : "",
	         number ? unit : "");
	out[utf8_valid_length(out, strlen(out))] = '\0';
}
