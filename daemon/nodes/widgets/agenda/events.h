#pragma once

/* The rows of an agenda or a calendar, with their times read. This is the state of both. */

#include "nodes/card.h"
#include "protocol/number.h"

#define EVENTS_MAX_CALENDARS 16

enum event_cell {
	EVENT_START,
	EVENT_END,
	EVENT_TITLE,
	EVENT_PLACE,
	EVENT_CALENDAR,
};

struct calendar_event {
	double start, end;           /* In seconds since the epoch. It is over at `end`. */
	int32_t first_day, last_day; /* As in format/day.h. */
	uint32_t row_offset;         /* From the start of the record's `rows`. */
	uint8_t calendar;
	bool whole_days;
};

struct events {
	size_t count, unread_count;
	uint32_t calendars[EVENTS_MAX_CALENDARS]; /* The offset of a row of each, by name. */
	int calendar_count;
	struct calendar_event all[]; /* By start, with whole days first. */
};

/* For a node type. A row whose times cannot be read gets a warning, and costs no other. */
bool events_update(void **state, const struct node_change *change);

/* The events of the widget that is being drawn, or NULL if it has no `rows`. */
const struct events *events_of(const struct draw_context *context);

/* For a node type's `judge`. */
void events_judge(struct verdict *verdict, struct draw_context *context);

/* A cell as text, which is empty if the row lacks it. A number is written into `digits`. */
const char *event_text(const struct draw_context *context, const struct calendar_event *event,
                       enum event_cell cell, char digits[NUMBER_TEXT_BYTES]);

/* Fills in the colour of each calendar, as it shows on the card. */
void events_find_colors(const struct card *card, uint32_t colors[EVENTS_MAX_CALENDARS]);
