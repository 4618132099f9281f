#include "nodes/widgets/agenda/upcoming.h"

#include <stdio.h>
#include <string.h>

#include "format/calendar.h"
#include "format/day.h"
#include "format/translation.h"
#include "protocol/utf8.h"

#define COUNTED_DAYS 7

/* An event with no length stays for the minute that it names. */
static double time_over(const struct calendar_event *event) {
	return event->end > event->start ? event->end : event->start + MINUTE_SECONDS;
}

/* How many days are listed, from today on. */
static int64_t days_listed(const struct upcoming *upcoming) {
	const struct value *days = record_find(upcoming->context->target, F_AGENDA_DAYS);
	return days ? (int64_t)days->number : INT32_MAX;
}

static struct upcoming_entry entry_for(const struct upcoming *upcoming,
                                       const struct calendar_event *event) {
	int64_t today = upcoming->today;
	bool all_day = event->whole_days || (event->first_day < today && today < event->last_day);
	return (struct upcoming_entry){event, MAX(event->first_day, today), all_day,
	                               !all_day && event->start <= upcoming->context->wall};
}

static bool comes_before(const struct upcoming_entry *a, const struct upcoming_entry *b) {
	return a->day != b->day ? a->day < b->day : a->all_day && !b->all_day;
}

static void insert(struct upcoming *upcoming, struct upcoming_entry entry) {
	size_t place = upcoming->count;
	while (place && comes_before(&entry, &upcoming->entries[place - 1])) {
		place--;
	}
	if (place < UPCOMING_MAX_ENTRIES) {
		upcoming->count = MIN(upcoming->count + 1, UPCOMING_MAX_ENTRIES);
		memmove(&upcoming->entries[place + 1], &upcoming->entries[place],
		        (upcoming->count - 1 - place) * sizeof entry);
		upcoming->entries[place] = entry;
	}
}

void upcoming_find(struct upcoming *upcoming, struct draw_context *context) {
	const struct events *events = events_of(context);
	upcoming->context = context;
	upcoming->today = day_of(context->wall);
	upcoming->count = 0;
	int64_t day_after = upcoming->today + days_listed(upcoming);
	for (size_t i = 0; events && i < events->count; i++) {
		if (time_over(&events->all[i]) > context->wall && events->all[i].first_day < day_after) {
			insert(upcoming, entry_for(upcoming, &events->all[i]));
		}
	}
}

/* How far a long event has come, or when one ends that does not end on its first day or is on. */
static void write_progress(const struct upcoming *upcoming, const struct upcoming_entry *entry,
                           char *out, size_t bytes) {
	const struct locale *locale = &upcoming->context->resources->locale;
	const struct calendar_event *event = entry->event;
	bool goes_on = event->last_day > entry->day;
	char date[96] = "", time[48] = "", end[sizeof date + sizeof time];
	*out = '\0';
	if (entry->all_day && entry->day == upcoming->today && event->last_day > event->first_day) {
		snprintf(out, bytes, translate(locale, "day %d of %d"),
		         (int)(entry->day - event->first_day + 1), event->last_day - event->first_day + 1);
	} else if (goes_on || (entry->is_now && event->end > event->start)) {
		if (goes_on) {
			struct tm last = day_date(event->whole_days ? event->last_day : day_of(event->end));
			day_format(date, sizeof date, locale_date_format(locale, true), locale, &last);
		}
		if (!event->whole_days) {
			day_write_time(time, sizeof time, locale, event->end);
		}
		snprintf(end, sizeof end, "%s%s%s", date, *date && *time ? " " : "", time);
		snprintf(out, bytes, translate(locale, "until %s"), end);
	}
}

void upcoming_write(const struct upcoming *upcoming, size_t index, struct entry_text *text) {
	const struct draw_context *context = upcoming->context;
	const struct locale *locale = &context->resources->locale;
	const struct upcoming_entry *entry = &upcoming->entries[index];
	day_write(text->day, sizeof text->day, locale, entry->day, upcoming->today);
	if (entry->all_day || entry->is_now) {
		snprintf(text->time, sizeof text->time, "%s",
		         translate(locale, entry->all_day ? "All day" : "Now"));
	} else {
		day_write_time(text->time, sizeof text->time, locale, entry->event->start);
	}
	write_progress(upcoming, entry, text->detail, sizeof text->detail);
	const char *place = event_text(context, entry->event, EVENT_PLACE, text->digits);
	size_t length = strlen(text->detail);
	snprintf(text->detail + length, sizeof text->detail - length, "%s%s",
	         length && *place ? " · " : "", place);
	text->detail[utf8_valid_length(text->detail, strlen(text->detail))] = '\0';
	text->title = event_text(context, entry->event, EVENT_TITLE, text->digits);
	/* format=ics gives a private event this title. */
	if (strcmp(text->title, "Busy") == 0) {
		text->title = translate(locale, "Busy");
	}
}

static void wake_at(const struct upcoming *upcoming, double moment) {
	if (moment > upcoming->context->wall) {
		draw_changes_in(upcoming->context, moment - upcoming->context->wall);
	}
}

static void wake_on(const struct upcoming *upcoming, int64_t day) {
	if (day > upcoming->today) {
		wake_at(upcoming, day_start(day));
	}
}

static void wake_for_entry(const struct upcoming *upcoming, const struct upcoming_entry *entry) {
	const struct calendar_event *event = entry->event;
	wake_at(upcoming, event->start);
	wake_at(upcoming, time_over(event));
	wake_on(upcoming, day_next_change(entry->day, upcoming->today));
}

static bool is_shown(const struct upcoming *upcoming, size_t shown,
                     const struct calendar_event *event) {
	for (size_t i = 0; i < shown; i++) {
		if (upcoming->entries[i].event == event) {
			return true;
		}
	}
	return false;
}

size_t upcoming_count_rest(const struct upcoming *upcoming, size_t shown) {
	for (size_t i = 0; i < shown; i++) {
		wake_for_entry(upcoming, &upcoming->entries[i]);
	}
	const struct events *events = events_of(upcoming->context);
	int64_t days = days_listed(upcoming);
	days = days == INT32_MAX ? COUNTED_DAYS : days;
	size_t count = 0;
	for (size_t i = 0; events && i < events->count; i++) {
		const struct calendar_event *event = &events->all[i];
		if (time_over(event) <= upcoming->context->wall || is_shown(upcoming, shown, event)) {
			continue;
		}
		if (event->first_day >= upcoming->today + days) {
			wake_on(upcoming, event->first_day - days + 1);
			break;
		}
		wake_at(upcoming, time_over(event));
		count++;
	}
	return count;
}
