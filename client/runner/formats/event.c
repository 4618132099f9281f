#include "client/runner/formats/event.h"

#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/formats/recurrence.h"
#include "protocol/limits.h"

#define MAX_RULES 8
#define MAX_LENGTH_DAYS 400000

#define BAD_TIME "it has a date or a time that does not exist"

struct reader {
	struct event *event;
	const struct event_zones *zones;
	struct moment end;
	bool is_whole_days;
	const char *mistake;
};

void buffer_push(struct buffer *buffer, const void *item, size_t bytes) {
	memory_check(buffer_reserve(buffer, bytes));
	buffer_append(buffer, item, bytes);
}

static struct moment read_moment(struct reader *reader, icalproperty *property,
                                 struct icaltimetype time) {
	const struct event_zones *zones = reader->zones;
	icalparameter *parameter = icalproperty_get_first_parameter(property, ICAL_TZID_PARAMETER);
	const char *id = parameter ? icalparameter_get_tzid(parameter) : NULL;
	struct moment moment = {.is_date = time.is_date};
	if (!wall_time_of(time, &moment.wall)) {
		reader->mistake = BAD_TIME;
	} else if (time.is_date) {
		moment.zone = zones->viewer;
	} else if (icaltime_is_utc(time)) {
		moment.zone = &zone_utc;
	} else if (!(moment.zone = id && *id ? zones_find(zones->named, id) : zones->floating)) {
		reader->mistake = "its time zone is unknown";
	}
	return moment;
}

static struct length length_of_duration(struct icaldurationtype duration) {
	int64_t days = 7 * (int64_t)duration.weeks + duration.days;
	int64_t seconds =
		3600 * (int64_t)duration.hours + 60 * (int64_t)duration.minutes + duration.seconds;
	return duration.is_neg ? (struct length){0}
	                       : (struct length){MIN(days, MAX_LENGTH_DAYS),
	                                         MIN(seconds, (int64_t)MAX_LENGTH_DAYS * DAY_SECONDS)};
}

/* An end before the start gives no length, so the event still shows where it starts. */
static struct length length_between(struct moment start, struct moment end) {
	if (start.is_date) {
		return (struct length){
			MAX(civil_day_of(end.wall + DAY_SECONDS - 1) - civil_day_of(start.wall), 0)};
	}
	return (struct length){.seconds = MAX(moment_instant(end) - moment_instant(start), 0)};
}

static void read_extra_date(struct reader *reader, icalproperty *property) {
	struct icaldatetimeperiodtype value = icalproperty_get_rdate(property);
	struct extra_date date = {.has_length = icaltime_is_null_time(value.time)};
	date.start = read_moment(reader, property, date.has_length ? value.period.start : value.time);
	if (date.has_length && icaltime_is_null_time(value.period.end)) {
		date.length = length_of_duration(value.period.duration);
	} else if (date.has_length) {
		struct moment end = read_moment(reader, property, value.period.end);
		date.length = reader->mistake ? date.length : length_between(date.start, end);
	}
	buffer_push(&reader->event->extra_dates, &date, sizeof date);
}

static void read_rule(struct reader *reader, icalproperty *property) {
	struct icalrecurrencetype rule = icalproperty_get_rrule(property);
	if (!recurrence_is_supported(&rule) || reader->event->rules.length >= MAX_RULES * sizeof rule) {
		reader->mistake = "it repeats in a way that is not supported";
	} else if (!icaltime_is_null_time(rule.until) && !wall_time_of(rule.until, &(int64_t){0})) {
		reader->mistake = BAD_TIME;
	}
	rule.rscale = NULL;
	buffer_push(&reader->event->rules, &rule, sizeof rule);
}

/* libical leaves a note in place of a property that it cannot read. Only some of them matter. */
static void read_error(struct reader *reader, const char *note) {
	static const char *const names[] = {"DTSTART", "DTEND",  "DURATION",
	                                    "RDATE",   "EXDATE", "RECURRENCE-ID"};
	if (!note || strstr(note, "No value for")) {
		return;
	}
	if (strstr(note, "RRULE property")) {
		reader->mistake = "its RRULE is not valid";
	}
	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		const char *name = strstr(note, names[i]);
		if (name && strncmp(name + strlen(names[i]), " property", strlen(" property")) == 0) {
			reader->mistake = BAD_TIME;
		}
	}
}

/* A widget refuses all of its rows for one cell that is too long. */
static void replace_text(char **slot, const char *text) {
	free(*slot);
	*slot = text ? memory_check(strndup(text, LIMIT_TEXT_BYTES / 16)) : NULL;
}

static void read_property(struct reader *reader, icalproperty *property) {
	struct event *event = reader->event;
	switch (icalproperty_isa(property)) {
	case ICAL_UID_PROPERTY:
		replace_text(&event->uid, icalproperty_get_uid(property));
		break;
	case ICAL_SUMMARY_PROPERTY:
		replace_text(&event->title, icalproperty_get_summary(property));
		break;
	case ICAL_LOCATION_PROPERTY:
		replace_text(&event->place, icalproperty_get_location(property));
		break;
	case ICAL_SEQUENCE_PROPERTY:
		event->sequence = icalproperty_get_sequence(property);
		break;
	case ICAL_STATUS_PROPERTY:
		event->is_cancelled = icalproperty_get_status(property) == ICAL_STATUS_CANCELLED;
		break;
	case ICAL_CLASS_PROPERTY:
		/* RFC 5545 has a class that is not known treated as private. */
		event->is_private |= icalproperty_get_class(property) != ICAL_CLASS_PUBLIC;
		break;
	case ICAL_DTSTART_PROPERTY:
		event->start = read_moment(reader, property, icalproperty_get_dtstart(property));
		break;
	case ICAL_DTEND_PROPERTY:
		reader->end = read_moment(reader, property, icalproperty_get_dtend(property));
		break;
	case ICAL_DURATION_PROPERTY:
		event->length = length_of_duration(icalproperty_get_duration(property));
		break;
	case ICAL_RECURRENCEID_PROPERTY: {
		icalparameter *range = icalproperty_get_first_parameter(property, ICAL_RANGE_PARAMETER);
		event->replaces = read_moment(reader, property, icalproperty_get_recurrenceid(property));
		event->replaces_future =
			range && icalparameter_get_range(range) == ICAL_RANGE_THISANDFUTURE;
		break;
	}
	case ICAL_EXDATE_PROPERTY: {
		struct moment exception = read_moment(reader, property, icalproperty_get_exdate(property));
		buffer_push(&event->exceptions, &exception, sizeof exception);
		break;
	}
	case ICAL_RDATE_PROPERTY:
		read_extra_date(reader, property);
		break;
	case ICAL_RRULE_PROPERTY:
		read_rule(reader, property);
		break;
	case ICAL_EXRULE_PROPERTY:
		reader->mistake = "it repeats in a way that is not supported";
		break;
	case ICAL_XLICERROR_PROPERTY:
		read_error(reader, icalproperty_get_xlicerror(property));
		break;
	case ICAL_X_PROPERTY: {
		const char *name = icalproperty_get_x_name(property), *value = icalproperty_get_x(property);
		reader->is_whole_days |= name && value &&
		                         strcasecmp(name, "X-MICROSOFT-CDO-ALLDAYEVENT") == 0 &&
		                         strcasecmp(value, "true") == 0;
		break;
	}
	default:
		break;
	}
}

/* Outlook writes whole days as times from midnight to midnight, in its own zone or in UTC. */
static void make_date(struct moment *moment, const struct zone *viewer) {
	if (moment->zone) {
		*moment = (struct moment){civil_day_of(moment->wall + DAY_SECONDS / 2) * DAY_SECONDS,
		                          viewer, true};
	}
}

static void settle_times(struct reader *reader) {
	struct event *event = reader->event;
	const struct event_zones *zones = reader->zones;
	if (event->start.zone == &zone_utc && zones->home) {
		event->start = (struct moment){zone_wall_of(zones->home, event->start.wall), zones->home};
	}
	if (reader->is_whole_days) {
		make_date(&event->start, zones->viewer);
		make_date(&reader->end, zones->viewer);
	}
	if (reader->end.zone) {
		event->length = length_between(event->start, reader->end);
	}
	if (event->start.is_date) {
		int64_t days = event->length.days + (event->length.seconds + DAY_SECONDS - 1) / DAY_SECONDS;
		event->length = (struct length){MAX(days, 1)};
	}
}

const char *event_read(struct event *event, icalcomponent *component,
                       const struct event_zones *zones) {
	struct reader reader = {event, zones};
	for (icalproperty *property = icalcomponent_get_first_property(component, ICAL_ANY_PROPERTY);
	     property && !reader.mistake;
	     property = icalcomponent_get_next_property(component, ICAL_ANY_PROPERTY)) {
		read_property(&reader, property);
	}
	/* An occurrence that was cancelled or only renamed need not repeat its start. */
	event->start = event->start.zone ? event->start : event->replaces;
	if (reader.mistake || !event->start.zone) {
		return reader.mistake ? reader.mistake : "it has no start";
	}
	settle_times(&reader);
	return NULL;
}

void event_finish(struct event *event) {
	free(event->uid);
	free(event->title);
	free(event->place);
	buffer_finish(&event->rules);
	buffer_finish(&event->extra_dates);
	buffer_finish(&event->exceptions);
}
