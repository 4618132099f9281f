#pragma once

#include "client/runner/formats/zones.h"

/* One VEVENT, with only what its occurrences need. */

struct moment {
	int64_t wall;
	const struct zone *zone; /* NULL if there is no such moment. A date is in the viewer's zone. */
	bool is_date;
};

static inline int64_t moment_instant(struct moment moment) {
	return zone_instant_of(moment.zone, moment.wall);
}

/* Days end at the same time on the wall, however long they are, and seconds are exact. */
struct length {
	int64_t days, seconds;
};

/* An RDATE, which may have a length of its own. */
struct extra_date {
	struct moment start;
	struct length length;
	bool has_length;
};

struct event {
	unsigned long line;
	char *uid, *title, *place; /* `uid` is NULL if it has none. */
	const char *calendar;
	int sequence;
	bool is_cancelled, is_private;
	struct moment start;
	struct length length;
	struct moment replaces;    /* Its RECURRENCE-ID. */
	bool replaces_future;      /* It also changes the occurrences after that one. */
	struct buffer rules;       /* Of struct icalrecurrencetype. */
	struct buffer extra_dates; /* Of struct extra_date. */
	struct buffer exceptions;  /* Of struct moment. */
};

/* Where a time is that names no zone of its own. */
struct event_zones {
	struct zones *named;
	const struct zone *viewer, *floating;
	const struct zone *home; /* X-WR-TIMEZONE, in which an event that is given in UTC repeats. */
};

/* Returns NULL, or why the event cannot be used. It needs finishing either way. */
const char *event_read(struct event *event, icalcomponent *component,
                       const struct event_zones *zones);
void event_finish(struct event *event);

/* Visits the items of a buffer that holds an array. */
#define buffer_for_each(type, item, buffer)                                            \
	for (type *item = (type *)(buffer)->data; /* NOLINT(bugprone-macro-parentheses) */ \
	     (item) && (char *)(item) < (buffer)->data + (buffer)->length; (item)++)

/* Appends an item, or exits for lack of memory. */
void buffer_push(struct buffer *buffer, const void *item, size_t bytes);
