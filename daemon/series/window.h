#pragma once

#include "series/store.h"

/*
 * The part of a store that is in view at one moment. With a time axis, positions are times.
 * Otherwise they count equal slots, one for each sample and each missed one, and the newest is 0.
 */
struct window {
	const struct store *store;
	double wall;
	bool timed;
	bool moves;        /* It keeps its length, and moves on with the clock. */
	bool shows_future; /* Part of it is after now. */
	double start, end;
	double present;    /* The samples before this position have come. */
	double interval;   /* How often samples are due, or 0. */
	double newest;     /* The time of the newest sample of any series that has come. */
	double changes_in; /* Seconds until a present value may change by itself. */
};

void window_init(struct window *window, const struct store *store, const struct record *record,
                 double wall);

/* How many samples were due in a pause of this length. One is missed half an interval late. */
static inline double window_count_missed(const struct window *window, double seconds) {
	return window->interval > 0 ? fmax(floor(seconds / window->interval - 0.5), 0) : 0;
}

/*
 * A series' value now, with NAN as its mean if it has none. It is the last sample that has come,
 * unless a later one is overdue. Time may change that, so this can lower `changes_in`.
 */
struct span window_present(struct window *window, const struct series *series);

/* Whether the widget is still fed, but this series has had nothing for longer than its ttl. */
bool window_is_silent(const struct window *window, const struct series *series);
