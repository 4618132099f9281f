#pragma once

#include "format/zone.h"

#define TIME_TICKS_MAX 32

/* The round local times along a time axis, oldest first. */
struct time_ticks {
	int count;
	struct time_tick {
		double time; /* In seconds since the epoch. */
		char text[48];
	} ticks[TIME_TICKS_MAX];
};

struct time_ticks_request {
	double start, end; /* In seconds since the epoch. */
	double spacing;    /* The least number of seconds from one tick to the next. */
	const struct zone *zone;
	locale_t locale; /* 0 is the C locale. */
};

/*
 * Takes the finest round step, from a second to five years, that is no less than the spacing.
 * The step does not depend on `start`, so ticks keep their places on an axis that moves.
 */
void time_ticks_choose(struct time_ticks *ticks, struct time_ticks_request request);
