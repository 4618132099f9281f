#pragma once

#include "client/run/frame.h"

/* Decides whether an `at` line is replayed. */
typedef bool timetable_filter_fn(const struct entry *entry, const void *data);

/* Adds each `at` line whose latest time is after `since` and up to `now`, oldest first. */
void timetable_add_due(struct frame *frame, time_t since, time_t now);

/* Adds each `at` line, or with a filter each that passes it, in the order of their latest times. */
void timetable_add_replay(struct frame *frame, time_t now, timetable_filter_fn *filter,
                          const void *data);
