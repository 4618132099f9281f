#include "client/runner/file/schedule.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DAY_SECONDS 86400
#define EVERY_DAY 0x7f
#define JUMP_SECONDS 5

bool schedule_parse_time(struct schedule *schedule, const char *text, struct fault *fault) {
	size_t digits = strspn(text, "0123456789");
	const char *minutes = text + digits + 1;
	bool valid = (digits == 1 || digits == 2) && text[digits] == ':' &&
	             strspn(minutes, "0123456789") == 2 && !minutes[2];
	long hour = valid ? strtol(text, NULL, 10) : 0, minute = valid ? strtol(minutes, NULL, 10) : 0;
	if (!valid || hour > 23 || minute > 59) {
		return fault_at(fault, 0, "at needs a time from 00:00 to 23:59, got \"%.40s\"", text);
	}
	*schedule = (struct schedule){hour * 60 + minute, EVERY_DAY};
	return true;
}

/* Moves past a day's name, or three letters or more of it. Returns its tm_wday, or -1. */
static int take_day(const char **text) {
	static const char *const names[] = {"sunday",   "monday", "tuesday", "wednesday",
	                                    "thursday", "friday", "saturday"};
	size_t length = 0;
	while (isalpha((unsigned char)(*text)[length])) {
		length++;
	}
	for (int day = 0; length >= 3 && day < 7; day++) {
		if (strncasecmp(*text, names[day], length) == 0) {
			*text += length;
			return day;
		}
	}
	return -1;
}

bool schedule_parse_days(struct schedule *schedule, const char *text) {
	unsigned days = 0;
	do {
		int first = take_day(&text), last = first;
		if (*text == '-') {
			text++;
			last = take_day(&text);
		}
		if (first < 0 || last < 0 || (*text && *text != ',')) {
			return false;
		}
		for (days |= 1u << last; first != last; first = (first + 1) % 7) {
			days |= 1u << first;
		}
	} while (*text++);
	schedule->days = days;
	return true;
}

static long zone_at(time_t moment) {
	struct tm local = {0};
	localtime_r(&moment, &local);
	return local.tm_gmtoff;
}

/*
 * The first moment at which local clocks show `shown` or later, where `shown` counts seconds as if
 * the zone were UTC. mktime cannot be used: its choice around a change of offset is unspecified.
 */
static time_t first_moment_showing(time_t shown) {
	time_t moment = shown - MAX(zone_at(shown - DAY_SECONDS), zone_at(shown + DAY_SECONDS));
	while (moment + zone_at(moment) < shown) {
		moment += 60;
	}
	return moment;
}

time_t schedule_latest(const struct schedule *schedule, time_t now) {
	time_t today = (now + zone_at(now)) / DAY_SECONDS;
	for (time_t day = today;; day--) {
		/* Day 0, the first of January 1970, was a Thursday. */
		if (schedule->days & 1u << (day % 7 + 7 + 4) % 7) {
			time_t moment = first_moment_showing(day * DAY_SECONDS + schedule->minute * 60);
			if (moment <= now) {
				return moment;
			}
		}
	}
}

bool wall_clock_advance(struct wall_clock *clock, double wall_seconds, double steady_seconds) {
	tzset();
	double offset = wall_seconds - steady_seconds;
	bool steady = fabs(offset - clock->offset_seconds) < JUMP_SECONDS &&
	              zone_at(clock->now) == clock->zone_seconds;
	time_t now = wall_seconds;
	clock->now = steady ? MAX(now, clock->now) : now;
	clock->offset_seconds = offset;
	clock->zone_seconds = zone_at(clock->now);
	return steady;
}
