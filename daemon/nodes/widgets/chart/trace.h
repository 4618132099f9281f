#pragma once

#include "nodes/widgets/chart/timeline.h"

/* One sample of a series, or all those that fall in one column of the plot. */
struct trace_point {
	double x;
	double low, high; /* The extremes of its values. In a stack, they include the base. */
	double base;      /* What it stands on: zero, or the series below it. */
	bool starts_run;  /* No line leads to it. */
};

/* The course of one series across the plot. */
struct trace {
	struct budget *budget;
	struct trace_point *points;
	size_t count, capacity;
	bool failed; /* Memory ran out. */
};

struct trace_request {
	const struct timeline *timeline;
	size_t series;
	bool stacked;
	bool joined; /* A line joins the points, so it is given one in each column that it crosses. */
	double left; /* The plot's edge, where a line that comes from outside is cut. */
	double column_width; /* With 0, each sample is a point. Otherwise each column of a run is. */
};

/* Replaces the points. Start with `{budget}`. */
void trace_build(struct trace *trace, const struct trace_request *request);
void trace_finish(struct trace *trace);

/* The index after the run that starts at `first`. */
size_t trace_run_end(const struct trace *trace, size_t first);

/* What a value stands on in a stack: the sum of the series before it that have its sign. */
double trace_stack_base(const struct samples *samples, size_t index, size_t series, double value);

/* Whichever is farther from zero. */
static inline double trace_farther(double a, double b) {
	return fabs(a) > fabs(b) ? a : b;
}
