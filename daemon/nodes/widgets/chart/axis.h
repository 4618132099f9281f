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
};

struct axis_request {
	const struct format *format; /* Its `min` and `max` are the ends that are fixed. */
	double low, high;            /* Of the samples. NAN when there are none. */
	bool from_zero;
	bool with_unit; /* Otherwise a tick has its prefix alone. */
	int steps;      /* The most that there is room for, from 1 to AXIS_MAX_TICKS - 2. */
};

void axis_choose(struct axis_scale *axis, struct axis_request request);
