#pragma once

#include <time.h>

#include "client/command/report.h"

/* The local time of day, and the days of the week, of an `at` line. */
struct schedule {
	int minute;    /* Since midnight. */
	unsigned days; /* A bit for each tm_wday. */
};

/* Reads HH:MM, and makes it daily. */
bool schedule_parse_time(struct schedule *schedule, const char *text, struct fault *fault);

/* Reads days such as mon-fri or sat,sun. False, with no change, if the text is anything else. */
bool schedule_parse_days(struct schedule *schedule, const char *text);

/*
 * The last moment, up to `now`, at which it was due. A time that the clocks skip is due when they
 * do, and one that they repeat is due the first time.
 */
time_t schedule_latest(const struct schedule *schedule, time_t now);

/* Tells time that passes from a clock or a time zone that is set. */
struct wall_clock {
	time_t now;
	double offset_seconds; /* From the steady clock. */
	long zone_seconds;
};

/*
 * Moves on to a new reading of both clocks. Returns false if time jumped. Otherwise `now` never
 * goes back, so that a small correction repeats nothing.
 */
bool wall_clock_advance(struct wall_clock *clock, double wall_seconds, double steady_seconds);
