/* format=ics: an iCalendar file as a row for each occurrence of its events. */

#include <stdlib.h>
#include <string.h>

#include "client/data/parser.h"
#include "client/data/parsers/lines.h"
#include "client/runner/base/memory.h"
#include "client/runner/formats/component.h"
#include "client/runner/formats/occurrences.h"
#include "protocol/utf8.h"

#define DAYS_BACK 40
#define DAYS_AHEAD 400
#define MAX_CALENDARS 64

/* The year 2200. Finding a zone's changes takes longer, the later they are wanted. */
#define LAST_INSTANT 7258118400

/* For all rules together, so that no calendar takes more than some seconds. */
#define MAX_STEPS 30000000

#define PRIVATE_TITLE "Busy"

/* One VCALENDAR. A file may hold several. */
struct calendar {
	struct zones zones;
	struct event_zones event_zones;
	char *name;
};

struct reader {
	const struct data_request *request;
	struct calendar calendars[MAX_CALENDARS];
	int calendar_count;
	struct buffer events; /* Of struct event. */
	struct occurrences occurrences;
	long steps_left;
	size_t complaints;
	unsigned long complaint_line;
	const char *complaint; /* The first. */
	bool is_cut_short;
};

/* Whether a line is, for one, BEGIN:VEVENT. A line that starts with a space continues another. */
static bool is_line(const char *at, const char *words) {
	size_t length = strlen(words);
	return strncasecmp(at, words, length) == 0 && line_ends(line_skip_blanks(at + length));
}

static void complain(void *context, unsigned long line, const char *why) {
	struct reader *reader = context;
	if (!reader->complaints++) {
		reader->complaint_line = line;
		reader->complaint = why;
	}
}

/* The line after an event. One that has no end stops where the next begins. */
static struct text_line skip_event(struct text_line text, bool *is_closed) {
	do {
		*is_closed = is_line(text.at, "END:VEVENT");
		text = line_next(text);
	} while (!*is_closed && *text.at && !is_line(text.at, "BEGIN:VEVENT") &&
	         !is_line(text.at, "END:VCALENDAR"));
	return text;
}

/* libical parses each event apart, so that memory stays small and a bad one harms no other. */
static void read_event(struct reader *reader, const struct calendar *calendar,
                       struct text_line start, const char *end) {
	icalcomponent *component = component_parse("VEVENT", line_next(start).at, end);
	struct event event = {start.line, .calendar = calendar->name};
	const char *mistake =
		component ? event_read(&event, component, &calendar->event_zones) : "it cannot be read";
	if (mistake) {
		complain(reader, start.line, mistake);
		event_finish(&event);
	} else {
		buffer_push(&reader->events, &event, sizeof event);
	}
	if (component) {
		icalcomponent_free(component);
	}
}

/* The calendar's own properties and its zones. Sets `end` to its last line. */
static icalcomponent *parse_without_events(struct text_line text, struct text_line *end) {
	struct buffer rest = {0};
	text = is_line(text.at, "BEGIN:VCALENDAR") ? line_next(text) : text;
	while (*text.at && !is_line(text.at, "END:VCALENDAR")) {
		if (is_line(text.at, "BEGIN:VEVENT")) {
			text = skip_event(text, &(bool){0});
			continue;
		}
		struct text_line next = line_next(text);
		buffer_push(&rest, text.at, next.at - text.at);
		text = next;
	}
	*end = text;
	buffer_push(&rest, "", 1);
	icalcomponent *calendar = component_parse("VCALENDAR", rest.data, rest.data + rest.length - 1);
	buffer_finish(&rest);
	return calendar;
}

/* NULL if the calendar lacks it. */
static const char *find_text(icalcomponent *calendar, const char *name) {
	icalproperty *property =
		calendar ? icalcomponent_get_first_property(calendar, ICAL_ANY_PROPERTY) : NULL;
	for (; property; property = icalcomponent_get_next_property(calendar, ICAL_ANY_PROPERTY)) {
		bool is_extension = icalproperty_isa(property) == ICAL_X_PROPERTY;
		const char *own = is_extension ? icalproperty_get_x_name(property)
		                               : icalproperty_kind_to_string(icalproperty_isa(property));
		if (own && strcasecmp(own, name) == 0) {
			return is_extension ? icalproperty_get_x(property) : icalproperty_get_name(property);
		}
	}
	return NULL;
}

static void calendar_init(struct calendar *calendar, struct reader *reader,
                          icalcomponent *component) {
	const char *name = find_text(component, "X-WR-CALNAME") ?: find_text(component, "NAME") ?: "";
	const char *home = find_text(component, "X-WR-TIMEZONE"),
			   *given = reader->request->options.timezone;
	calendar->name = memory_check(strndup(name, LIMIT_NAME_BYTES));
	calendar->zones =
		(struct zones){component, reader->occurrences.until + (int64_t)2 * DAYS_AHEAD * DAY_SECONDS,
	                   &reader->steps_left};
	struct event_zones *zones = &calendar->event_zones;
	zones->named = &calendar->zones;
	zones->viewer = zones_find(zones->named, "");
	zones->home = home ? zones_find(zones->named, home) : NULL;
	zones->floating = given         ? zones_find(zones->named, given)
	                  : zones->home ? zones->home
	                                : zones->viewer;
}

/* Returns the calendar's last line. */
static struct text_line read_calendar(struct reader *reader, struct text_line text) {
	struct calendar *calendar = &reader->calendars[reader->calendar_count++];
	struct text_line end;
	icalcomponent *component = parse_without_events(text, &end);
	calendar_init(calendar, reader, component);
	reader->is_cut_short = !*end.at && is_line(text.at, "BEGIN:VCALENDAR");
	while (text.at < end.at) {
		bool is_event = is_line(text.at, "BEGIN:VEVENT"), is_closed = false;
		struct text_line next = is_event ? skip_event(text, &is_closed) : line_next(text);
		if (is_closed) {
			read_event(reader, calendar, text, next.at);
		} else if (is_event) {
			complain(reader, text.line, "it has no END:VEVENT");
		}
		text = next;
	}
	if (component) {
		icalcomponent_free(component);
	}
	return end;
}

static void add_time(cJSON *row, const char *name, int64_t instant, bool is_date,
                     const struct zone *viewer) {
	char text[CIVIL_TEXT_BYTES];
	int offset = zone_offset_at(viewer, instant);
	json_set_string(row, name,
	                is_date ? civil_format_day(text, civil_day_of(instant + offset))
	                        : civil_format_instant(text, instant, offset));
}

static cJSON *make_rows(const struct reader *reader) {
	const struct zone *viewer = reader->calendars->event_zones.viewer;
	cJSON *rows = memory_check(cJSON_CreateArray());
	buffer_for_each(const struct occurrence, occurrence, &reader->occurrences.list) {
		const struct event *event = occurrence->event;
		cJSON *row = memory_check(cJSON_CreateObject());
		add_time(row, "start", occurrence->start, occurrence->is_whole_days, viewer);
		add_time(row, "end", occurrence->end, occurrence->is_whole_days, viewer);
		json_set_string(row, "title", occurrence->is_private ? PRIVATE_TITLE : event->title ?: "");
		json_set_string(row, "place", occurrence->is_private ? "" : event->place ?: "");
		json_set_string(row, "calendar", event->calendar);
		cJSON_AddItemToArray(rows, row);
	}
	return rows;
}

static bool has_invalid_title(const struct reader *reader) {
	buffer_for_each(const struct occurrence, occurrence, &reader->occurrences.list) {
		const char *title = occurrence->event->title ?: "";
		if (title[utf8_valid_length(title, strlen(title))]) {
			return true;
		}
	}
	return false;
}

/* A title may be private, so an event is known by its line alone. */
static void warn(const struct reader *reader) {
	const struct data_request *request = reader->request;
	if (reader->is_cut_short) {
		data_warn(request, "the calendar has no END:VCALENDAR, so events may be missing");
	} else if (reader->complaints == 1) {
		data_warn(request, "the event on line %lu is at fault: %s", reader->complaint_line,
		          reader->complaint);
	} else if (reader->complaints) {
		data_warn(request, "%zu events are at fault, such as that on line %lu: %s",
		          reader->complaints, reader->complaint_line, reader->complaint);
	} else if (reader->occurrences.is_cut) {
		data_warn(request,
		          "only the %d occurrences nearest to now are listed: narrow the time with since= "
		          "and until=",
		          MAX_OCCURRENCES);
	} else if (has_invalid_title(reader)) {
		data_warn(request,
		          "a title is not valid UTF-8: give the encoding, as in encoding=windows-1252");
	}
}

static bool find_period(struct reader *reader, struct fault *fault) {
	const struct data_request *request = reader->request;
	double since = request->now - DAYS_BACK * DAY_SECONDS,
		   until = request->now + DAYS_AHEAD * DAY_SECONDS;
	if (!read_options_period(&request->options, request->now, &since, &until, fault)) {
		return false;
	}
	reader->occurrences = (struct occurrences){(int64_t)since,
	                                           (int64_t)MIN(until, LAST_INSTANT),
	                                           (int64_t)request->now,
	                                           &reader->steps_left,
	                                           complain,
	                                           reader};
	return since < until || fault_usage(fault, "since must come before until");
}

static bool read_calendars(struct reader *reader, struct text_line text, struct fault *fault) {
	for (; *text.at; text = line_next(text)) {
		text.at = line_skip_blanks(text.at);
		/* Events that were copied out of a calendar have none around them. */
		if (!is_line(text.at, "BEGIN:VCALENDAR") && !is_line(text.at, "BEGIN:VEVENT") &&
		    !is_line(text.at, "BEGIN:VTIMEZONE")) {
			continue;
		}
		if (reader->calendar_count == MAX_CALENDARS) {
			return fault_at(fault, text.line, "too many calendars: a file may hold %d",
			                MAX_CALENDARS);
		}
		text = read_calendar(reader, text);
	}
	return reader->calendar_count ||
	       fault_at(fault, 0,
	                "not a calendar: it has no BEGIN:VCALENDAR; for other data, give its format=");
}

cJSON *ics_parse(const struct data_request *request, struct text_line text, struct fault *fault) {
	struct reader reader = {request, .steps_left = MAX_STEPS};
	cJSON *rows = NULL;
	if (find_period(&reader, fault) && read_calendars(&reader, text, fault)) {
		occurrences_find(&reader.occurrences, (struct event *)reader.events.data,
		                 reader.events.length / sizeof(struct event));
		rows = make_rows(&reader);
		warn(&reader);
	}
	buffer_for_each(struct event, event, &reader.events) {
		event_finish(event);
	}
	for (int i = 0; i < reader.calendar_count; i++) {
		zones_finish(&reader.calendars[i].zones);
		free(reader.calendars[i].name);
	}
	buffer_finish(&reader.events);
	buffer_finish(&reader.occurrences.list);
	return rows;
}
