#pragma once

#include "nodes/widgets/chart/time_axis.h"
#include "series/stack.h"

/* One level of a series, or all those that fall in one column of the plot. */
struct trace_point {
	double x;
	double base, edge; /* Its two sides, which in a column are means. */
	double low, high;  /* The extremes of its edge. */
	unsigned count;    /* How many levels it stands for. */
	bool has_value;    /* Otherwise it only keeps the area of a stack closed. */
	bool is_outermost;
	bool line_joins, area_joins; /* A line, or an area, leads to it from the point before. */
};

/* The courses of a plot's series, one after another. */
struct traces {
	struct budget *budget;
	struct trace_point *points;
	size_t count, capacity;
	bool failed; /* Memory ran out. */
};

/* The course of one series. */
struct trace {
	size_t first, count;
	double column_width; /* With 0, each level is a point. Otherwise each column of a run is. */
};

struct trace_request {
	const struct time_axis *axis;
	double column_width;
	bool joined; /* A line joins the points, so it is given one in each column that it crosses. */
};

/* Reads the layer to its end. Start with `{budget}`. */
struct trace traces_add(struct traces *traces, struct layer *layer,
                        const struct trace_request *request);
void traces_finish(struct traces *traces);

/* Whether a column's high, or its low, is much farther from its mean than those of its neighbours.
 */
bool trace_stands_out(const struct trace_point *points, size_t count, size_t index, bool high);
