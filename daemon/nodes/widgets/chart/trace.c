#include "nodes/widgets/chart/trace.h"

#include "base/budget.h"

void trace_finish(struct trace *trace) {
	budget_free(trace->points);
}

size_t trace_run_end(const struct trace *trace, size_t first) {
	size_t end = first + 1;
	while (end < trace->count && !trace->points[end].starts_run) {
		end++;
	}
	return end;
}

double trace_stack_base(const struct samples *samples, size_t index, size_t series, double value) {
	double base = 0;
	for (size_t below = 0; below < series; below++) {
		double other = samples_value(samples, index, below);
		base += (value < 0 ? other < 0 : other > 0) ? other : 0;
	}
	return base;
}

static void push(struct trace *trace, struct trace_point point) {
	trace->failed =
		trace->failed || !budget_reserve(trace->budget, &trace->points, &trace->capacity,
	                                     trace->count + 1, sizeof point);
	if (!trace->failed) {
		trace->points[trace->count++] = point;
	}
}

static struct trace_point read_point(const struct trace_request *request, size_t index) {
	const struct samples *samples = &request->timeline->history->samples;
	struct place place = timeline_at(request->timeline, index);
	double value = samples_value(samples, index, request->series);
	double base = request->stacked ? trace_stack_base(samples, index, request->series, value) : 0;
	return (struct trace_point){place.x, base + value, base + value, base, place.after_gap};
}

/* The point at `x` on the line between two samples. */
static struct trace_point interpolate(struct trace_point from, struct trace_point to, double x) {
	double share = CLAMP((x - from.x) / (to.x - from.x), 0, 1);
	double value = from.low * (1 - share) + to.low * share;
	return (struct trace_point){x, value, value, from.base * (1 - share) + to.base * share};
}

/* A gap that leaves no column empty is too narrow to show. */
static void add_to_column(struct trace *trace, const struct trace_request *request,
                          struct trace_point before, struct trace_point point) {
	double width = request->column_width;
	struct trace_point *last = trace->count ? &trace->points[trace->count - 1] : NULL;
	if (last && point.x < last->x + width / 2) {
		last->low = MIN(last->low, point.low);
		last->high = MAX(last->high, point.high);
		last->base = trace_farther(last->base, point.base);
		return;
	}
	double origin = request->timeline->origin;
	double x = origin + (floor((point.x - origin) / width) + 0.5) * width;
	long empty = last ? lround((x - last->x) / width) - 1 : 0;
	for (; request->joined && !point.starts_run && empty > 0; empty--) {
		push(trace, interpolate(before, point, x - (double)empty * width));
	}
	point.x = x;
	point.starts_run = !last || empty > 0;
	push(trace, point);
}

static void add_point(struct trace *trace, const struct trace_request *request,
                      struct trace_point before, struct trace_point point) {
	if (request->column_width > 0) {
		add_to_column(trace, request, before, point);
	} else {
		push(trace, point);
	}
}

void trace_build(struct trace *trace, const struct trace_request *request) {
	const struct timeline *timeline = request->timeline;
	struct trace_point before = {.low = NAN};
	trace->count = 0;
	for (size_t i = timeline->first_placed; i < timeline->end; i++) {
		struct trace_point point = read_point(request, i);
		point.starts_run |= isnan(before.low) != 0;
		if (!isnan(point.low) && point.x >= request->left) {
			if (request->joined && !point.starts_run && before.x < request->left) {
				before = interpolate(before, point, request->left);
				before.starts_run = true;
				add_point(trace, request, before, before);
			}
			add_point(trace, request, before, point);
		}
		before = point;
	}
}
