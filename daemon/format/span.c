/* Writing a span of time, such as "45 d 0 h" or "5 min ago". */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "format/day.h"
#include "format/numeral.h"
#include "format/translation.h"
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
		if (count == 0 && i > first && format_is_time(format)) {
			continue;
		}
		snprintf(digits, sizeof digits, "%.0f", count);
		locale_write_number(format->locale, text, sizeof text, digits);
		append(shown, i > first ? " " : "");
		append(shown, text);
		append(shown, " ");
		append(shown, translate(format->locale, units[i].name));
	}
}

/* The lesser of `wait` and the seconds until a growing age passes a limit. */
static double time_to_change(const struct format *format, double age, double wait) {
	struct format_threshold limits[FORMAT_MAX_THRESHOLDS];
	for (int i = 0, count = format_thresholds(format, limits); i < count; i++) {
		double limit = format->as == AS_AGO ? limits[i].number : -limits[i].number;
		wait = fmin(wait, limit >= age ? limit - age : INFINITY);
	}
	/* At the very moment of a change, the old text may still hold. */
	return wait + 0.001;
}

static void write_age(const struct format *format, double age, int first, int last,
                      struct shown *shown) {
	const struct locale *locale = format->locale;
	bool is_past = age > -1, is_english = !(locale && locale->is_foreign);
	char parts[160];
	append_parts(format, fabs(age), first, last, shown);
	snprintf(parts, sizeof parts, "%.*s", (int)sizeof parts - 1, shown->text);
	if (*format->suffix || !(is_english || locale->language)) {
		/* A unit such as "left" takes the place of the words, and so does a sign. */
		bool has_sign = is_past && (!*format->suffix || format->as == AS_UNTIL);
		snprintf(shown->text, sizeof shown->text, "%s%s", has_sign ? "−" : "", parts);
	} else if (is_past && is_english) {
		snprintf(shown->unit, sizeof shown->unit, "ago");
	} else {
		snprintf(shown->text, sizeof shown->text,
		         is_past ? translate(locale, "%s ago") : translate(locale, "in %s"), parts);
	}
	double step = units[last].seconds;
	shown->redraw_in =
		time_to_change(format, age, age >= 0 ? step - fmod(age, step) : fmod(-age, step));
}

void numeral_write_day(const struct format *format, double number, struct shown *shown) {
	if (fabs(number) >= MAX_SECONDS / 1000) {
		numeral_write_span(format, number, shown);
		return;
	}
	/* The sum may fall a hair short of the midnight that the number was made from. */
	int64_t day = day_of(format->now + number + 1e-4), today = day_of(format->now);
	day_write(shown->text, sizeof shown->text, format->locale, day, today);
	shown->is_word = true;
	shown->redraw_in =
		time_to_change(format, -number, day_start(day_next_change(day, today)) - format->now);
}

void numeral_write_span(const struct format *format, double number, struct shown *shown) {
	double seconds = quantity_round_off(number * format->bare_size), size = fabs(seconds);
	bool is_age = format_is_time(format);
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
		write_age(format, format->as == AS_AGO ? seconds : -seconds, first, last, shown);
	} else {
		append(shown, seconds < 0 ? "−" : "");
		append_parts(format, size, first, last, shown);
	}
}
