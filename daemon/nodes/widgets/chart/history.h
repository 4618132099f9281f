#pragma once

#include "format/format.h"
#include "model/node_type.h"
#include "nodes/widgets/chart/samples.h"

/* A chart's state. The samples stay out of its record, so that adding one is cheap. */
struct history {
	struct samples samples;
	size_t limit;       /* How many samples are kept, unless a window decides that. */
	size_t given_count; /* How many the last `values` had. */
	double interval;    /* In seconds; 0 for none. */
	bool has_time_axis;
	double window; /* In seconds. With 0, a time axis spans the samples. */

	/* The unit that readings brought to a chart that has none. All are converted to it. */
	char unit[FORMAT_UNIT_BYTES];
};

/* These three are a chart's, as struct node_type describes them. */
bool history_update(void **state, const struct node_change *change);
void history_encode(struct buffer *out, const void *state, double now, double wall);
void history_destroy(void *state);

/* How many samples an update brings, in `values` and `value`. */
size_t history_count_given(const struct record *update);

/* The state as a history whose times agree with the clock. */
const struct history *history_at(const void *state, double now, double wall);

/* The chart's format, with the unit that its readings brought. */
struct format history_format(const struct history *history, const struct format *format);

/* How many samples were due in a pause of this length. One is missed half an interval late. */
size_t history_count_missed(const struct history *history, double seconds);

/*
 * With no time axis, a chart has `limit` slots, and a missed sample takes one too. This is the
 * oldest sample that still has a slot. If `empty` is not NULL, it gets how many missed ones come
 * before.
 */
size_t history_first_in_slots(const struct history *history, double wall, size_t *empty);
