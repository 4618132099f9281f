#pragma once

/* What a stat, a bar or a gauge keeps of its past values, for `rate` and `trend`. */

#include "format/rate.h"
#include "nodes/widgets/reading.h"
#include "series/samples.h"

struct recent {
	/* What the numbers mean. When an update changes one of these, they are dropped. */
	bool are_rates;
	enum format_as as;
	char unit[FORMAT_UNIT_BYTES];
	double bare_size;

	struct counter counter;
	struct samples
		samples; /* The last LIMIT_TREND. Only their order counts, so they have no times. */
};

/* A node type's hooks. The state is a struct recent, or NULL if it needs none. */
bool recent_update(void **state, const struct node_change *change);
void recent_encode(struct buffer *out, const void *state, double now, double wall);
void recent_destroy(void *state);
void recent_judge(struct verdict *verdict, struct draw_context *context);
void recent_describe(struct buffer *out, struct draw_context *context);

/* The widget's value, or with `rate`, its change a second. */
struct reading recent_reading(struct draw_context *context);
