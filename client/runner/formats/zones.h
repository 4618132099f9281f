#pragma once

#include <libical/ical.h>

#include "client/runner/formats/civil.h"
#include "protocol/buffer.h"

/* The time zones of a calendar, each as the list of its changes of offset. */

struct zone {
	struct zone *next;
	char *name;
	bool is_known;
	int first_offset;      /* In seconds east of UTC, before any change. */
	struct buffer changes; /* Of struct zone_change, in order. */
};

extern const struct zone zone_utc;

struct zones {
	icalcomponent *calendar; /* It has the VTIMEZONEs. */
	int64_t last_instant;    /* Later changes are not looked for. */
	long *steps_left;
	struct zone *first;
	int count;
};

/*
 * The zone that a TZID names, or NULL. The system's rules for a name go before the calendar's,
 * which are often out of date. The name "" is this process's own zone.
 */
const struct zone *zones_find(struct zones *zones, const char *name);
void zones_finish(struct zones *zones);

int zone_offset_at(const struct zone *zone, int64_t instant);

/* A wall time that comes twice is the first. One that is skipped has the offset before the gap. */
int64_t zone_instant_of(const struct zone *zone, int64_t wall);

static inline int64_t zone_wall_of(const struct zone *zone, int64_t instant) {
	return instant + zone_offset_at(zone, instant);
}
