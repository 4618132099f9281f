#include "nodes/widgets/agenda/events.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/calendar.h"
#include "format/day.h"
#include "format/format.h"
#include "format/translation.h"
#include "protocol/limits.h"
#include "protocol/quantity.h"
#include "protocol/words.h"

#define DATE_LENGTH (sizeof "2026-12-30" - 1)

static const struct value *row_at(const struct value *rows, uint32_t offset) {
	return (const struct value *)((const char *)rows + offset);
}

static const char *cell_text(const struct value *row, enum event_cell index,
                             char digits[NUMBER_TEXT_BYTES]) {
	int i = 0;
	value_for_each(cell, row) {
		if (i++ == (int)index) {
			return words_skip_space(format_verbatim(cell, digits));
		}
	}
	return "";
}

/* A date is a day wherever the screen is, so it is read with no zone. */
static bool read_date(const char *text, int32_t *day) {
	char midnight[DATE_LENGTH + sizeof "T00Z"];
	double moment;
	if (strlen(text) < DATE_LENGTH || *words_skip_space(text + DATE_LENGTH)) {
		return false;
	}
	snprintf(midnight, sizeof midnight, "%.*sT00Z", (int)DATE_LENGTH, text);
	bool is_date = quantity_parse_time(midnight, &moment);
	*day = is_date ? (int32_t)(moment / DAY_SECONDS) : *day;
	return is_date;
}

static bool read_moment(const char *text, double *moment) {
	return (number_parse(text, NULL, moment, NULL) || quantity_parse_time(text, moment)) &&
	       fabs(*moment) < LIMIT_EPOCH;
}

static bool read_times(struct calendar_event *event, const char *start, const char *end) {
	bool has_end = !number_is_missing(end);
	event->whole_days = read_date(start, &event->first_day);
	int32_t day_after = event->first_day;
	if (event->whole_days && (!has_end || read_date(end, &day_after))) {
		event->last_day = MAX(day_after - 1, event->first_day);
		event->start = day_start(event->first_day);
		event->end = day_start(event->last_day + 1);
		return day_after >= event->first_day;
	}
	event->whole_days = false;
	if (!read_moment(start, &event->start) || !read_moment(has_end ? end : start, &event->end)) {
		return false;
	}
	event->first_day = (int32_t)day_of(event->start);
	/* One that ends at midnight does not touch the next day. */
	event->last_day = MAX((int32_t)day_of(event->end - 1), event->first_day);
	return event->end >= event->start;
}

static int compare_events(const void *first, const void *second) {
	const struct calendar_event *a = first, *b = second;
	return a->start != b->start             ? (a->start > b->start ? 1 : -1)
	       : a->whole_days != b->whole_days ? b->whole_days - a->whole_days
	                                        : (a->row_offset > b->row_offset ? 1 : -1);
}

/* Finds the place of a row's calendar among those listed, and returns whether it is there. */
static bool find_calendar(const struct events *events, const struct value *rows, uint32_t offset,
                          int *place) {
	char digits[2][NUMBER_TEXT_BYTES];
	const char *name = cell_text(row_at(rows, offset), EVENT_CALENDAR, digits[0]);
	for (*place = 0; *place < events->calendar_count; ++*place) {
		const struct value *other = row_at(rows, events->calendars[*place]);
		int order = strcmp(name, cell_text(other, EVENT_CALENDAR, digits[1]));
		if (order <= 0) {
			return order == 0;
		}
	}
	return false;
}

/* They are numbered by name, so that their colours do not depend on whose event comes first. */
static void number_calendars(struct events *events, const struct value *rows) {
	int place;
	for (size_t i = 0; i < events->count && events->calendar_count < EVENTS_MAX_CALENDARS; i++) {
		if (!find_calendar(events, rows, events->all[i].row_offset, &place)) {
			memmove(&events->calendars[place + 1], &events->calendars[place],
			        (events->calendar_count++ - place) * sizeof *events->calendars);
			events->calendars[place] = events->all[i].row_offset;
		}
	}
	for (size_t i = 0; i < events->count; i++) {
		find_calendar(events, rows, events->all[i].row_offset, &place);
		events->all[i].calendar = MIN(place, EVENTS_MAX_CALENDARS - 1);
	}
}

static void add_row(struct events *events, const struct value *rows, const struct value *row,
                    struct error *warning) {
	char digits[3][NUMBER_TEXT_BYTES];
	const char *start = cell_text(row, EVENT_START, digits[0]);
	const char *end = cell_text(row, EVENT_END, digits[1]);
	const char *title = cell_text(row, EVENT_TITLE, digits[2]);
	struct calendar_event *event = &events->all[events->count];
	*event = (struct calendar_event){.row_offset = (const char *)row - (const char *)rows};
	if (read_times(event, start, end)) {
		events->count++;
	} else if ((*start || *end || *title) && events->unread_count++ == 0) {
		error_set(warning, ERROR_BAD_VALUE, "rows",
		          "\"%.40s\" is left out: a row starts with two ISO 8601 dates or times in order, "
		          "got \"%.32s\" and \"%.32s\"",
		          title, start, end);
	}
}

bool events_update(void **state, const struct node_change *change) {
	const struct value *rows = record_find(change->record, F_EVENT_ROWS);
	if (rows && *state && !record_mentions(change->update, F_EVENT_ROWS)) {
		return true;
	}
	struct events *events = NULL;
	if (rows) {
		events =
			budget_calloc(change->budget, 1, sizeof *events + rows->count * sizeof *events->all);
		if (!events) {
			return error_no_memory(change->error);
		}
		tzset();
		value_for_each(row, rows) {
			add_row(events, rows, row, change->warning);
		}
		qsort(events->all, events->count, sizeof *events->all, compare_events);
		number_calendars(events, rows);
	}
	budget_free(*state);
	*state = events;
	return true;
}

const struct events *events_of(const struct draw_context *context) {
	return record_find(context->target, F_EVENT_ROWS) ? context->state : NULL;
}

void events_judge(struct verdict *verdict, struct draw_context *context) {
	const struct events *events = events_of(context);
	if (!events) {
		verdict->content = CONTENT_ABSENT;
	} else if (events->unread_count) {
		verdict_add_mistake(verdict, translate(&context->resources->locale, "not a time"));
	}
}

const char *event_text(const struct draw_context *context, const struct calendar_event *event,
                       enum event_cell cell, char digits[NUMBER_TEXT_BYTES]) {
	return cell_text(row_at(record_find(context->target, F_EVENT_ROWS), event->row_offset), cell,
	                 digits);
}

void events_find_colors(const struct card *card, uint32_t colors[EVENTS_MAX_CALENDARS]) {
	const struct draw_context *context = card->context;
	const struct events *events = events_of(context);
	for (int i = 0; events && i < events->calendar_count; i++) {
		char digits[NUMBER_TEXT_BYTES];
		struct calendar_event event = {.row_offset = events->calendars[i]};
		struct part part;
		part_init(&part, NULL, record_find(context->target, F_CALENDARS),
		          event_text(context, &event, EVENT_CALENDAR, digits), 0);
		const struct value *own = part_find(&part, F_CALENDAR_COLOR);
		colors[i] = card_tint(card, own ? own->color : theme_series_color(context->theme, i));
	}
}
