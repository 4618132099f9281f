#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What a zone's clocks show between two changes. */
struct zone_period {
	int offset; /* Seconds ahead of UTC. */
	bool is_daylight;
	const char *name; /* Such as CEST. It belongs to the rule or the zone. */
};

/* The local time at which the clocks change each year. */
struct zone_change {
	int month;   /* From 1. With 0, `day` is a day of the year. */
	int week;    /* From 1 to 5, which is the last. */
	int day;     /* From 0, which is Sunday or 1 January. */
	bool julian; /* The day of the year is counted as if there were no 29 February. */
	int seconds; /* After midnight. It may be negative, or more than a day. */
};

/* A zone in the notation of POSIX's TZ, such as CET-1CEST,M3.5.0,M10.5.0/3. */
struct zone_rule {
	char standard_name[16], daylight_name[16]; /* The second is empty with no daylight time. */
	int standard_offset, daylight_offset;
	struct zone_change start, end; /* Of daylight time. */
};

/* The text ends at a NUL or a line feed. False if it is not a rule. */
bool zone_rule_parse(struct zone_rule *rule, const char *text);

struct zone_period zone_rule_period(const struct zone_rule *rule, int64_t moment);
