#pragma once

#include "format/format.h"

#define AXIS_MAX_TICKS 12

/* A chart's scale, with round numbers along it. */
struct axis_scale {
	double min, max;
	int tick_count;
	struct axis_tick {
		double number;
		char text[48];
	} ticks[AXIS_MAX_TICKS];
	bool is_log;
};

struct axis_request {
	const struct format *format; /* Its `min` and `max` are the ends that are fixed. */
	double low, high;            /* Of the samples. NAN when there are none. */
	bool from_zero;
	bool with_unit; /* Otherwise a tick has its prefix alone. */
	int steps;      /* The most that there is room for, from 1 to AXIS_MAX_TICKS - 2. */

	bool is_log;
	double least_positive; /* Of the samples, for a log scale. With NAN, the scale is linear. */
	bool has_mirror;       /* What is below zero is mirrored, so ticks have no sign... */
	bool has_negatives;    /* ...unless a sample is truly negative. */
	bool has_twin; /* It shares its lines with another scale, so free ends are always ticks. */
	bool follows;  /* That scale has `steps` steps, so this one takes as many if it can. */
};

void axis_choose(struct axis_scale *axis, struct axis_request request);

/* How far the number is from the low end to the high one, from 0 to 1. */
double axis_share(const struct axis_scale *axis, double number);
