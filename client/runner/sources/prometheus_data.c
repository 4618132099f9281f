/* Makes a query source's data from what its queries have gathered. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/data/prometheus.h"
#include "client/runner/base/memory.h"
#include "client/runner/sources/prometheus_plan.h"
#include "client/runner/sources/prometheus_reducers.h"

static cJSON *add_series(cJSON *data, const struct query *query, const struct time_series *series,
                         struct point reading) {
	cJSON *object = memory_check(time_series_add(data, series, reading));
	json_set_string(object, SERIES_QUERY, query->key);
	prometheus_name(object, query->label, query->text);
	return object;
}

/* The first reducer gives the value. With several, each also gives a member such as __max__. */
static void add_figures(cJSON *object, const struct query *query, const struct time_series *series,
                        double now_value) {
	for (const char *at = query->reduce; at; at = strchr(at, ','), at = at ? at + 1 : NULL) {
		const struct reducer *reducer = reducer_find(at, strcspn(at, ","));
		cJSON *figure = sample_json(reducer_apply(reducer, series));
		if (at == query->reduce) {
			json_set(object, "value", cJSON_Duplicate(figure, false));
		}
		char *name = text_format("__%s__", reducer->name);
		json_set(object, name, figure);
		free(name);
	}
	json_set(object, "__now__", sample_json(now_value));
}

/* `past` is a series of the window and `present` the same one now. One of them may be NULL. */
static void add_range(cJSON *data, const struct plan *plan, const struct query *query,
                      const struct time_series *past, const struct time_series *present,
                      double now) {
	struct time_series series = {(past ?: present)->labels};
	struct point last = past ? time_series_last(past) : (struct point){-INFINITY};
	if (past) {
		buffer_append(&series.points, past->points.data, past->points.length);
	}
	bool has_ended = query->has_present ? !present : query->window.end - last.time >= query->step;
	/* A series that has ended gets a gap, or its last value would pass for the value now. */
	struct point end = has_ended ? (struct point){MIN(last.time + query->step, now), NAN}
	                   : present ? (struct point){now, time_series_last(present).value}
	                             : last;
	if (end.time > last.time) {
		buffer_append(&series.points, &end, sizeof end);
	}
	memory_check(series.points.failed ? NULL : series.points.data);
	/* A stat would show a series that has ended as a dash for as long as it is in the window. */
	if (plan->has_history || query->reduce || !has_ended) {
		cJSON *object = add_series(data, query, &series, end);
		if (query->reduce) {
			add_figures(object, query, past ?: present, end.value);
		}
		if (plan->has_history || plan->has_trend) {
			time_series_add_points(object, &series, query->step, false);
		}
	}
	buffer_finish(&series.points);
}

/* Both lists are in the order of their labels. */
static void add_ranges(cJSON *data, const struct plan *plan, const struct query *query,
                       double now) {
	const struct answer *held = &query->window.held, *present = &query->present;
	for (size_t i = 0, j = 0; i < held->count || j < present->count;) {
		int order = answers_compare(held, i, present, j);
		const struct time_series *past = order <= 0 ? &held->series[i++] : NULL;
		add_range(data, plan, query, past, !past || order == 0 ? &present->series[j++] : NULL, now);
	}
}

cJSON *plan_data(const struct plan *plan, double now) {
	if (plan->queries->lookup.kind) {
		return cJSON_Duplicate(plan->queries->values, true);
	}
	cJSON *data = cJSON_CreateArray();
	for (const struct query *query = plan->queries; query < plan->queries + plan->count; query++) {
		if (query->step) {
			add_ranges(data, plan, query, now);
		}
		for (size_t i = 0; !query->step && i < query->present.count; i++) {
			const struct time_series *series = &query->present.series[i];
			add_series(data, query, series, time_series_last(series));
		}
	}
	return memory_check(prometheus_separate_names(data) ? data : NULL);
}
