#pragma once

/* What an agenda says at one moment: the events that are not over, in words. */

#include "nodes/widgets/agenda/events.h"

#define UPCOMING_MAX_ENTRIES 96

/* An event is listed once: under its first day, or under today once it has begun. */
struct upcoming_entry {
	const struct calendar_event *event;
	int64_t day;
	bool all_day; /* It fills the day that it is listed under. */
	bool is_now;
};

struct upcoming {
	struct draw_context *context;
	int64_t today;
	struct upcoming_entry entries[UPCOMING_MAX_ENTRIES];
	size_t count;
};

struct entry_text {
	char day[96], time[48], detail[320];
	const char *title;
	char digits[NUMBER_TEXT_BYTES];
};

void upcoming_find(struct upcoming *upcoming, struct draw_context *context);

void upcoming_write(const struct upcoming *upcoming, size_t index, struct entry_text *text);

/*
 * With the first `shown` entries in sight, counts the events of the coming week that are not, and
 * asks for a redraw when any of that changes.
 */
size_t upcoming_count_rest(const struct upcoming *upcoming, size_t shown);
