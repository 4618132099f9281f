#pragma once

#include <math.h>
#include <sys/time.h>
#include <time.h>

/* Time is in seconds, as a double, throughout the daemon. */
#define NEVER INFINITY

static inline double clock_read(clockid_t clock) {
	struct timespec now;
	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double clock_now(void) {
	return clock_read(CLOCK_MONOTONIC);
}

/* A delay for libevent, rounded up so that a timer never fires early. */
static inline struct timeval clock_delay(double seconds) {
	long long microseconds = (long long)ceil(fmin(fmax(seconds, 0), 1e9) * 1e6);
	return (struct timeval){microseconds / 1000000, microseconds % 1000000};
}
