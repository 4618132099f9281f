#pragma once

#include "client/runner/formats/event.h"
#include "protocol/limits.h"

/* When a calendar's events take place, once their rules, exceptions and changes are applied. */

/* Past these, the occurrences that are nearest to now are kept. */
#define MAX_OCCURRENCES LIMIT_HISTORY
#define MAX_OCCURRENCES_OF_EVENT 2000

struct occurrence {
	int64_t start, end; /* Instants. Whole days start and end at the viewer's midnight. */
	bool is_whole_days, is_private;
	const struct event *event;
};

struct occurrences {
	int64_t since,
		until; /* Only what overlaps this time is wanted. It shrinks if there is too much. */
	int64_t now;
	long *steps_left;
	/* Is told of an event whose occurrences are not all there, and why. */
	void (*complain)(void *context, unsigned long line, const char *why);
	void *context;
	struct buffer list; /* Of struct occurrence. */
	bool is_cut;        /* There were more than MAX_OCCURRENCES. */
};

/* Fills the list, in order of start. It reorders the events, and points into them. */
void occurrences_find(struct occurrences *occurrences, struct event *events, size_t count);
