/* Writing a span of time, such as "45 d 0 h" or "5 min ago". */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "format/numeral.h"
#include "protocol/quantity.h"

/* A longer span is written as a number of days. */
#define MAX_SECONDS 1e14

static const struct {
	double seconds;
	const char *name;
} units[] = {{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}};

enum {
	DAYS,
	HOURS,
	MINUTES,
	SECONDS
};

/* Whether the span, cut off after a unit, is judged as the whole span is. */
static bool keeps_severity(const struct format *format, double number, double seconds, int last) {
	double cut = trunc(seconds / units[last].seconds) * units[last].seconds;
	return format_severity(format, quantity_round_off(cut / format->bare_size)) ==
	       format_severity(format, number);
}

static void append(struct shown *shown, const char *text) {
	size_t used = strlen(shown->text);
	snprintf(shown->text + used, sizeof shown->text - used, "%s", text);
}

static void append_parts(const struct format *format, double size, int first, int last,
                         struct shown *shown) {
	for (int i = first; i <= last; i++) {
		char digits[32], text[64];
		double count = floor(size / units[i].seconds);
		size -= count * units[i].seconds;
		/* An age reads better as "2 h ago" than as "2 h 0 min ago". */
		if (count == 0 && i > first && format->as == AS_AGO) {
			continue;
		}
		snprintf(digits, sizeof digits, "%.0f", count);
		locale_write_number(format->locale, text, sizeof text, digits);
		append(shown, i > first ? " " : "");
		append(shown, text);
		append(shown, " ");
		append(shown, units[i].name);
	}
}

/* Seconds until a growing age passes a whole number of `step`, or a limit. */
static double time_to_change(const struct format *format, double age, double step) {
	double wait = age >= 0 ? step - fmod(age, step) : fmod(-age, step);
	wait = fmin(wait, format->warn >= age ? format->warn - age : INFINITY);
	wait = fmin(wait, format->crit >= age ? format->crit - age : INFINITY);
	/* At the very moment of a change, the old text may still hold. */
	return wait + 0.001;
}

static void write_age(const struct format *format, double age, int first, int last,
                      struct shown *shown) {
	/* The words "in" and "ago" are English, so other languages get a sign. */
	bool has_words = !(format->locale && format->locale->is_foreign) && !*format->suffix;
	bool past = age > -1;
	append(shown, has_words ? (past ? "" : "in ") : (past && !*format->suffix ? "−" : ""));
	append_parts(format, fabs(age), first, last, shown);
	if (has_words && past) {
		snprintf(shown->unit, sizeof shown->unit, "ago");
	}
	shown->redraw_in = time_to_change(format, age, units[last].seconds);
}

void numeral_write_span(const struct format *format, double number, struct shown *shown) {
	double seconds = quantity_round_off(number * format->bare_size), size = fabs(seconds);
	bool is_age = format->as == AS_AGO;
	int first = DAYS;
	while (first < SECONDS && size < units[first].seconds) {
		first++;
	}
	int last = is_age && first >= MINUTES ? first : MIN(first + 1, SECONDS);
	while (last < SECONDS && !keeps_severity(format, number, seconds, last)) {
		last++;
	}
	bool needs_fraction = first == SECONDS || !keeps_severity(format, number, seconds, last);
	if (size >= MAX_SECONDS || (needs_fraction && !is_age)) {
		numeral_write(format, number, -1, shown);
		return;
	}
	shown->text[0] = '\0';
	snprintf(shown->unit, sizeof shown->unit, "%s", format->suffix);
	if (is_age) {
		write_age(format, seconds, first, last, shown);
	} else {
		append(shown, seconds < 0 ? "−" : "");
		append_parts(format, size, first, last, shown);
	}
}
