#pragma once

#include <math.h>
#include <stdbool.h>

#include "protocol/macros.h"

/* One sample that has a value, or a summary of several. */
struct span {
	double time;   /* Of its first sample. */
	double weight; /* How long its samples held, in seconds. Gaps do not count. */
	double low, mean, high, sum;
	float seconds; /* From its first sample to its last. */

	/* In a summary, the extremes of its edge in a stack. NAN if it was in none. */
	float edge_low, edge_high;

	bool after_gap;                  /* Samples before it are missing, so no line leads to it. */
	bool dated, is_percent, is_text; /* As in struct sample. */
};

static inline struct span span_of_value(double time, double value, double weight) {
	return (struct span){time, weight, value, value, value, value, 0, NAN, NAN};
}

/* Makes `span` stand for a later one too. */
static inline void span_join(struct span *span, const struct span *later) {
	span->weight += later->weight;
	span->low = MIN(span->low, later->low);
	span->high = MAX(span->high, later->high);
	span->sum += later->sum;
	span->seconds = MAX(span->seconds, (float)(later->time - span->time) + later->seconds);

	/* Shares cannot overflow as a sum can, and the clamp keeps a constant exact. */
	double share = later->weight / span->weight;
	double mean = span->mean * (1 - share) + later->mean * share;
	span->mean = CLAMP(mean, span->low, span->high);
}
