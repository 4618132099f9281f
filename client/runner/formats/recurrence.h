#pragma once

#include <libical/ical.h>

#include "client/runner/formats/civil.h"

/*
 * The wall times that an RRULE gives. libical's own iterator is not used: one step of it can take
 * minutes, as for a rule that never matches, and it cannot be stopped.
 */

struct recurrence {
	const struct icalrecurrencetype
		*rule;     /* Its UNTIL is left to the caller, who knows the zone. */
	int64_t start; /* It counts as the first time, and is not visited. */
	bool is_date;
	int64_t from, to; /* Only the times from one to the other are visited. */
	/* Gets each time, in order. Returns false to stop. */
	bool (*visit)(void *context, int64_t wall);
	void *context;
	long *steps_left; /* Each day or time that is looked at takes one. */
};

/* False if the steps ran out. */
bool recurrence_expand(const struct recurrence *recurrence);

/* Whether it is a rule that recurrence_expand follows: a valid one, of the Gregorian calendar. */
bool recurrence_is_supported(const struct icalrecurrencetype *rule);

/* Whether it never gives two times on one day. */
bool recurrence_is_daily_at_most(const struct icalrecurrencetype *rule);

/* False if the date or the time of day does not exist. */
bool wall_time_of(struct icaltimetype time, int64_t *wall);
