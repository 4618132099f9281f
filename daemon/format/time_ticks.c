#include "format/time_ticks.h"

#include <math.h>
#include <stdlib.h>

#include "format/calendar.h"
#include "protocol/macros.h"

#define MEAN_MONTH_SECONDS (MEAN_YEAR_SECONDS / 12)
/* 5 January 1970 was a Monday, on which weeks begin. */
#define FIRST_MONDAY_SECONDS (4 * DAY_SECONDS)

#define MINUTES(count) ((count)*MINUTE_SECONDS)
#define HOURS(count) ((count)*HOUR_SECONDS)
#define DAYS(count) ((count)*DAY_SECONDS)
#define MONTHS(count) ((count)*MEAN_MONTH_SECONDS)

static int choose_step(double spacing) {
	static const int steps[] = {
		1,          2,          5,           10,          15,          30,         MINUTES(1),
		MINUTES(2), MINUTES(5), MINUTES(10), MINUTES(15), MINUTES(30), HOURS(1),   HOURS(2),
		HOURS(3),   HOURS(6),   HOURS(12),   DAYS(1),     DAYS(2),     DAYS(7),    DAYS(14),
		MONTHS(1),  MONTHS(2),  MONTHS(3),   MONTHS(6),   MONTHS(12),  MONTHS(24), MONTHS(60),
	};
	size_t i = 0;
	while (i + 1 < ARRAY_LENGTH(steps) && steps[i] < spacing) {
		i++;
	}
	return steps[i];
}

/* The index'th round time, in seconds since 1970 on the local calendar. */
static int64_t round_time(int step, int64_t index) {
	if (step >= MONTHS(1)) {
		return calendar_month_start(index * (step / MONTHS(1))) * DAY_SECONDS;
	}
	return index * step + (step >= DAYS(7) ? FIRST_MONDAY_SECONDS : 0);
}

/* A tick that begins a day or a year names it, since its neighbours do not. */
static const char *choose_format(int step, const struct tm *tm) {
	if (step >= MONTHS(1)) {
		return tm->tm_mon == 0 ? "%Y" : "%b";
	}
	if (step >= DAYS(2)) {
		return "%-d %b";
	}
	if (step < MINUTES(1)) {
		return "%H:%M:%S";
	}
	bool midnight = tm->tm_hour == 0 && tm->tm_min == 0;
	return step == DAYS(1) || (midnight && step >= HOURS(1)) ? "%a %-d" : "%H:%M";
}

static void add_tick(struct time_ticks *ticks, const struct time_ticks_request *request, int step,
                     int64_t moment) {
	double time = (double)moment;
	if (time < request->start || time > request->end || ticks->count == TIME_TICKS_MAX) {
		return;
	}
	struct time_tick *tick = &ticks->ticks[ticks->count++];
	struct tm tm = zone_local_time(request->zone, moment);
	tick->time = time;
	if (!zone_format(tick->text, sizeof tick->text, choose_format(step, &tm), request->zone, moment,
	                 request->locale)) {
		tick->text[0] = '\0';
	}
}

/*
 * Where the clocks change, a local time can happen twice or never. One that is repeated has two
 * ticks if they are a step apart. A day whose midnight is skipped keeps its tick.
 */
static void add_local_time(struct time_ticks *ticks, const struct time_ticks_request *request,
                           int step, int64_t local) {
	int before = zone_offset(request->zone, local - DAYS(1));
	int after = zone_offset(request->zone, local + DAYS(1));
	bool early = zone_offset(request->zone, local - before) == before;
	bool late = after != before && zone_offset(request->zone, local - after) == after;
	if (early || (!late && step >= DAYS(1) && after - before < DAYS(1))) {
		add_tick(ticks, request, step, local - before);
	}
	if (late && (!early || step <= before - after)) {
		add_tick(ticks, request, step, local - after);
	}
}

static int compare_ticks(const void *a, const void *b) {
	double first = ((const struct time_tick *)a)->time,
		   second = ((const struct time_tick *)b)->time;
	return (first > second) - (first < second);
}

void time_ticks_choose(struct time_ticks *ticks, struct time_ticks_request request) {
	int step =
		choose_step(fmax(request.spacing, (request.end - request.start) / (TIME_TICKS_MAX - 4)));
	int64_t start = (int64_t)floor(request.start), end = (int64_t)ceil(request.end);
	int offsets[] = {zone_offset(request.zone, start), zone_offset(request.zone, end)};
	int64_t first = calendar_divide(start + MIN(offsets[0], offsets[1]), step) - 1;
	int64_t last = calendar_divide(end + MAX(offsets[0], offsets[1]), step) + 1;
	ticks->count = 0;
	for (int64_t index = first; index <= last; index++) {
		add_local_time(ticks, &request, step, round_time(step, index));
	}
	qsort(ticks->ticks, (size_t)ticks->count, sizeof *ticks->ticks, compare_ticks);
}
