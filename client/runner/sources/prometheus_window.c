#include "client/runner/sources/prometheus_window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Samples can reach the server this late, so the newest steps are asked for again. */
#define SETTLING_TIME 60

static double step_before(double time, double step) {
	return floor(time / step) * step;
}

double window_settled(const struct window *window) {
	return window->step ? step_before(window->end - SETTLING_TIME, window->step) : 0;
}

struct span window_next(const struct window *window, double length, double step, double now) {
	struct span span = {step_before(now - length, step), step_before(now, step)};
	/* After the clock was set back, what is held lies in the future. */
	if (window->step == step && window->end <= span.end) {
		span.start = MAX(span.start, window_settled(window));
	}
	return span;
}

/* Keeps the points from `start` up to but not including `end`. */
static void crop(struct time_series *series, double start, double end) {
	const struct point *points = time_series_points(series);
	size_t first = 0, count = time_series_length(series);
	while (count && points[count - 1].time >= end) {
		count--;
	}
	while (first < count && points[first].time < start) {
		first++;
	}
	buffer_truncate(&series->points, count * sizeof *points);
	buffer_consume(&series->points, first * sizeof *points);
}

/* Moves the next series of `old` and of `new` into `merged`, as one. Either may be NULL. */
static bool merge_series(struct answer *merged, struct time_series *old, struct time_series *new,
                         double start, double new_start) {
	struct time_series series = old ? *old : *new;
	if (old) {
		/* A server may move the steps a little, to suit its own cache. */
		crop(&series, start, new ? MIN(new_start, time_series_points(new)->time) : new_start);
	}
	if (old && new) {
		buffer_append(&series.points, new->points.data, new->points.length);
		time_series_finish(new);
	}
	bool is_whole = !series.points.failed;
	if (series.points.length) {
		merged->series[merged->count++] = series;
	} else {
		time_series_finish(&series);
	}
	return is_whole;
}

bool window_merge(struct window *window, struct answer *answer, struct span span, double length,
                  double step) {
	struct answer *held = &window->held;
	struct answer merged = {calloc(held->count + answer->count + 1, sizeof *merged.series)};
	if (!merged.series) {
		return false;
	}
	bool is_whole = true;
	double start = step_before(span.end - length, step);
	/* Both lists are in the order of their labels. */
	for (size_t i = 0, j = 0; i < held->count || j < answer->count;) {
		int order = answers_compare(held, i, answer, j);
		struct time_series *old = order <= 0 ? &held->series[i++] : NULL;
		struct time_series *new = !old || order == 0 ? &answer->series[j++] : NULL;
		is_whole &= merge_series(&merged, old, new, start, span.start);
	}
	held->count = answer->count = 0;
	answer_finish(held);
	/* What came with a warning may lack points, so the whole window is then asked for again. */
	bool is_trusted = is_whole && !*answer->warning;
	*window = (struct window){merged, is_trusted ? step : 0, span.end};
	return is_whole;
}

void window_forget(struct window *window, double before) {
	struct answer *held = &window->held;
	size_t count = 0;
	for (struct time_series *series = held->series; series < held->series + held->count; series++) {
		crop(series, before, INFINITY);
		/* A buffer keeps its memory, so the rest moves to a new one. */
		struct buffer rest = {0};
		buffer_append(&rest, series->points.data, series->points.length);
		if (!rest.failed) {
			buffer_finish(&series->points);
			series->points = rest;
		}
		if (series->points.length) {
			held->series[count++] = *series;
		} else {
			time_series_finish(series);
		}
	}
	held->count = count;
}

void window_finish(struct window *window) {
	answer_finish(&window->held);
	*window = (struct window){0};
}
