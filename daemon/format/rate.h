#pragma once

#include <math.h>
#include <stdbool.h>

/* The last reading of a counter. All zeros is a counter that has none. */
struct counter {
	bool known;
	double count, time;
	double rate; /* The last result. */
};

/*
 * Takes the next reading, and returns the change a second. That is NAN for the first reading, for
 * a missing one, and after a reset. A reading with no time since the last repeats the last result.
 */
static inline double counter_advance(struct counter *counter, double count, double time) {
	bool follows = counter->known && isfinite(count) && count >= counter->count;
	/* Two readings in one batch arrive microseconds apart, which says nothing of their rate. */
	if (follows && fabs(time - counter->time) < 0.01) {
		return counter->rate;
	}
	double rate =
		follows && time > counter->time ? (count - counter->count) / (time - counter->time) : NAN;
	*counter = (struct counter){isfinite(count), count, time, rate};
	return rate;
}
