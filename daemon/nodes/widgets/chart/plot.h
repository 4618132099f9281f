#pragma once

#include "nodes/widgets/chart/axis.h"
#include "nodes/widgets/chart/series_view.h"
#include "nodes/widgets/chart/trace.h"

/* How a chart draws one of its series. */
struct plot_series {
	const struct series_view *view;
	struct walk walk;
	struct span total;
	enum chart_style style;
	enum side side;
	int stack;
	bool mirrored;
	double pitch; /* As walk_pitch gives it. */
	struct trace trace;
	size_t lane; /* Its place among the bars of one sample. */
};

/* One of the two scales. */
struct plot_scale {
	const struct plot_series *first; /* NULL if no series is on it. */
	struct format format;
	struct axis_request request;
	struct axis_scale axis;
	bool has_stack, in_percent;
};

/* The part of a chart where its series are drawn. */
struct plot {
	const struct card *card;
	struct series_views views;
	struct plot_series *series; /* One for each view. */
	struct stack stacks[STACK_COUNT];
	struct plot_scale scales[2];
	struct time_axis time;
	struct traces traces;
	size_t lane_count, named_count;
	struct rect rect;
};

/* Finds the figures and the ranges. False when out of memory. It must be finished either way. */
bool plot_init(struct plot *plot, struct draw_context *context);
void plot_finish(struct plot *plot, struct draw_context *context);

/* Whether any series has a value in the window. */
bool plot_has_values(const struct plot *plot);

/* Lays the window across `rect`, and traces the series. False when out of memory. */
bool plot_trace(struct plot *plot);

/* The usual distance between two of its points, in pixels. */
double plot_pitch(const struct plot *plot, const struct plot_series *series);

double plot_scale_y(const struct plot *plot, enum side side, double number);

static inline double plot_y(const struct plot *plot, const struct plot_series *series,
                            double number) {
	return plot_scale_y(plot, series->side, series->mirrored ? -number : number);
}

static inline const struct trace_point *plot_points(const struct plot *plot,
                                                    const struct plot_series *series) {
	return series->trace.count ? &plot->traces.points[series->trace.first] : NULL;
}

struct paint plot_paint(const struct plot *plot, const struct plot_series *series);

/* A level line across the plot. */
void plot_draw_rule(const struct plot *plot, double y, uint32_t color, bool dashed);
