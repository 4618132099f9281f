#include "widgets/clock_face.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "protocol/limits.h"
#include "protocol/utf8.h"
#include "widgets/zone.h"

/* Every zone's offset is a multiple of this, so hours and days begin on one. */
#define QUARTER_HOUR 900

/* False, with no text, if it does not fit. */
static bool format_time(char text[CLOCK_TEXT_BYTES], const char *format, const struct tm *tm) {
	/* strftime answers 0 for too long and for empty alike, so the text gets a space before it. */
	char spaced_format[LIMIT_NAME_BYTES + 2], spaced[CLOCK_TEXT_BYTES + 1];
	bool fits =
		snprintf(spaced_format, sizeof spaced_format, " %s", format) < (int)sizeof spaced_format &&
		strftime(spaced, sizeof spaced, spaced_format, tm) > 0;
	/* Widths and stray percent signs can split a character. */
	const char *start = fits ? spaced + strspn(spaced, " ") : "";
	snprintf(text, CLOCK_TEXT_BYTES, "%.*s", (int)utf8_valid_length(start, strlen(start)), start);
	return fits;
}

static bool check_format(const struct record *record, enum field_id field, struct error *error) {
	/* The day and the month with the longest names. */
	const struct tm wordy = {
		.tm_year = 120, .tm_mon = 8, .tm_mday = 30, .tm_wday = 3, .tm_hour = 22};
	const char *format = record_text(record, field), *name = fields[field].name;
	char text[CLOCK_TEXT_BYTES];
	return !format || format_time(text, format, &wordy) ||
	       error_set(error, ERROR_LIMIT, name,
	                 "%s is past the limit of %d bytes, or makes a text of more than %d", name,
	                 LIMIT_NAME_BYTES, CLOCK_TEXT_BYTES - 1);
}

bool clock_face_check(const struct record *record, struct error *error) {
	const char *zone = record_text(record, F_TIMEZONE);
	if (zone && !zone_exists(zone)) {
		return error_set(
			error, ERROR_BAD_VALUE, "timezone",
			"timezone must be a zoneinfo name, such as Europe/Paris or UTC, got \"%s\"", zone);
	}
	return check_format(record, F_TIME_FORMAT, error) && check_format(record, F_DATE_FORMAT, error);
}

static void read_at(struct clock_face *face, const struct record *record, time_t moment) {
	const char *time = record_text(record, F_TIME_FORMAT),
			   *date = record_text(record, F_DATE_FORMAT);
	struct tm tm = {0};
	localtime_r(&moment, &tm);
	format_time(face->time, time ? time : "%H:%M", &tm);
	const char *usual_date = time ? "" : "%A %-d %B";
	format_time(face->date, date ? date : usual_date, &tm);
}

static bool differs_at(const struct clock_face *face, const struct record *record, time_t moment) {
	struct clock_face later;
	read_at(&later, record, moment);
	return strcmp(face->time, later.time) != 0 || strcmp(face->date, later.date) != 0;
}

static time_t next_change(const struct clock_face *face, const struct record *record, time_t now) {
	if (differs_at(face, record, now + 1)) {
		return now + 1;
	}
	time_t next = now - now % 60 + 60;
	while (next + QUARTER_HOUR <= now + 3600 && !differs_at(face, record, next)) {
		next += QUARTER_HOUR - next % QUARTER_HOUR;
	}
	return next;
}

double clock_face_read(struct clock_face *face, const struct record *record, double wall) {
	time_t now = (time_t)floor(wall);
	struct zone_loan loan = zone_enter(record_text(record, F_TIMEZONE));
	read_at(face, record, now);
	time_t next = next_change(face, record, now);
	zone_leave(loan);
	return (double)next - wall;
}
