#include "nodes/widgets/clock_face.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "format/zone.h"
#include "protocol/limits.h"
#include "protocol/utf8.h"

/* Every zone's offset is a multiple of this, so hours and days begin on one. */
#define QUARTER_HOUR 900

struct clock_source {
	const struct record *record;
	const struct locale *locale;
	struct zone zone;
};

/* False, with no text, if it does not fit. */
static bool format_time(char text[CLOCK_TEXT_BYTES], const char *format,
                        const struct clock_source *source, int64_t moment) {
	/* strftime answers 0 for too long and for empty alike, so the text gets a space before it. */
	char spaced_format[LIMIT_NAME_BYTES + 2], spaced[CLOCK_TEXT_BYTES + 1];
	bool fits =
		snprintf(spaced_format, sizeof spaced_format, " %s", format) < (int)sizeof spaced_format &&
		zone_format(spaced, sizeof spaced, spaced_format, &source->zone, moment,
	                source->locale ? source->locale->handle : 0) > 0;
	/* Widths and stray percent signs can split a character. */
	const char *start = fits ? spaced + strspn(spaced, " ") : "";
	snprintf(text, CLOCK_TEXT_BYTES, "%.*s", (int)utf8_valid_length(start, strlen(start)), start);
	return fits;
}

static bool check_format(const struct clock_source *source, enum field_id field,
                         struct error *error) {
	/* Noon on Wednesday 23 September 2020: the day and the month with the longest names. */
	const int64_t wordy = 1600862400;
	const char *format = record_text(source->record, field), *name = fields[field].name;
	char text[CLOCK_TEXT_BYTES];
	return !format ||
	       format_time(text, format, source, wordy - zone_offset(&source->zone, wordy)) ||
	       error_set(error, ERROR_LIMIT, name,
	                 "%s is past the limit of %d bytes, or makes a text of more than %d", name,
	                 LIMIT_NAME_BYTES, CLOCK_TEXT_BYTES - 1);
}

bool clock_face_check(const struct record *record, struct error *error) {
	const char *name = record_text(record, F_TIMEZONE);
	struct clock_source source = {record};
	if (!zone_init(&source.zone, name)) {
		return error_set(
			error, ERROR_BAD_VALUE, "timezone",
			"timezone must be a zoneinfo name, such as Europe/Paris or UTC, got \"%s\"", name);
	}
	return check_format(&source, F_TIME_FORMAT, error) &&
	       check_format(&source, F_DATE_FORMAT, error);
}

static void read_at(struct clock_face *face, const struct clock_source *source, int64_t moment) {
	const char *time = record_text(source->record, F_TIME_FORMAT);
	const char *date = record_text(source->record, F_DATE_FORMAT);
	date = date ? date : time ? "" : NULL;
	format_time(face->time, time ? time : "%H:%M", source, moment);
	format_time(face->date, date ? date : locale_date_format(source->locale, false), source,
	            moment);
	format_time(face->brief_date, date ? date : locale_date_format(source->locale, true), source,
	            moment);
}

static bool differs_at(const struct clock_face *face, const struct clock_source *source,
                       int64_t moment) {
	struct clock_face later;
	read_at(&later, source, moment);
	return strcmp(face->time, later.time) != 0 || strcmp(face->date, later.date) != 0;
}

static int64_t next_change(const struct clock_face *face, const struct clock_source *source,
                           int64_t now) {
	if (differs_at(face, source, now + 1)) {
		return now + 1;
	}
	int64_t next = now - now % 60 + 60;
	while (next + QUARTER_HOUR <= now + 3600 && !differs_at(face, source, next)) {
		next += QUARTER_HOUR - next % QUARTER_HOUR;
	}
	return next;
}

double clock_face_read(struct clock_face *face, const struct record *record,
                       const struct locale *locale, double wall) {
	int64_t now = (int64_t)floor(wall);
	struct clock_source source = {record, locale};
	zone_init(&source.zone, record_text(record, F_TIMEZONE));
	read_at(face, &source, now);
	return (double)next_change(face, &source, now) - wall;
}
