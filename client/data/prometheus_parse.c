#include "client/data/prometheus.h"

#include <math.h>

#include "client/data/prometheus_answer.h"

/* How often Prometheus scrapes, unless it is told otherwise. */
#define USUAL_STEP 60
/* An answer takes a while to get here, and the server's clock may differ from ours. */
#define USUAL_DELAY 60

/* The shortest time between two points, or INFINITY if there is only one. */
static double shortest_step(const struct time_series *series) {
	const struct point *points = time_series_points(series);
	double step = INFINITY;
	for (size_t i = 1; i < time_series_length(series); i++) {
		step = MIN(step, points[i].time - points[i - 1].time);
	}
	return step;
}

/* What the series of a range have in common. */
struct range {
	double newest;    /* The time of the last point of any. */
	double lone_step; /* Stands in for the step of a series that has one point. */
};

static struct range measure_range(const struct answer *answer) {
	double newest = -INFINITY, step = INFINITY;
	for (size_t i = 0; i < answer->count; i++) {
		newest = MAX(newest, time_series_last(&answer->series[i]).time);
		step = MIN(step, shortest_step(&answer->series[i]));
	}
	return (struct range){newest, isfinite(step) ? MAX(step, USUAL_STEP) : USUAL_STEP};
}

/*
 * The series of a query_range share their times, so one that lacks exactly the last has ended.
 * The raw points of up[5m] come at each target's own moment, and one may be a little late.
 */
static bool has_ended(double last, double step, double newest, double now) {
	double behind = newest - last;
	return fabs(behind - step) < 0.002 || behind > 1.5 * step ||
	       now - last > 2 * step + USUAL_DELAY;
}

static cJSON *add_range(cJSON *data, const struct time_series *series, struct range range,
                        double now) {
	struct point last = time_series_last(series);
	double step = time_series_length(series) > 1 ? shortest_step(series) : range.lone_step;
	bool ended = has_ended(last.time, step, range.newest, now);
	cJSON *object =
		time_series_add(data, series, (struct point){last.time, ended ? NAN : last.value});
	/* A chart draws an old answer as it was, and breaks off only what ended before the rest. */
	bool ended_early = has_ended(last.time, step, range.newest, last.time);
	return object && time_series_add_points(object, series, step, ended_early) ? object : NULL;
}

static bool add_all(cJSON *data, const struct answer *answer, double now) {
	struct range range = measure_range(answer);
	for (size_t i = 0; i < answer->count; i++) {
		const struct time_series *series = &answer->series[i];
		cJSON *object = answer->is_range ? add_range(data, series, range, now)
		                                 : time_series_add(data, series, time_series_last(series));
		if (!object || !prometheus_name(object, NULL, NULL)) {
			return false;
		}
	}
	return prometheus_separate_names(data);
}

cJSON *prometheus_parse(const struct data_request *request, const char *text, size_t length,
                        struct fault *fault) {
	struct answer answer;
	cJSON *data = NULL;
	if (answer_read(&answer, text, length, fault) &&
	    (!(data = cJSON_CreateArray()) || !add_all(data, &answer, request->now))) {
		cJSON_Delete(data);
		data = NULL;
		fault_no_memory(fault);
	}
	if (data && *answer.warning) {
		data_warn(request, "%s", answer.warning);
	}
	answer_finish(&answer);
	return data;
}
