#include "client/data/prometheus_answer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "protocol/limits.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

static bool refuse_shape(struct fault *fault) {
	fault_at(fault, 0,
	         "this is not the answer of Prometheus to /api/v1/query or /api/v1/query_range");
	return fault_brief(fault, "not an answer of Prometheus");
}

static void read_warning(struct answer *answer, const cJSON *json) {
	const char *warning =
		cJSON_GetStringValue(cJSON_GetArrayItem(json_member(json, "warnings"), 0));
	/* VictoriaMetrics sets isPartial when some of its storage did not answer. */
	if (cJSON_IsTrue(json_member(json, "isPartial"))) {
		snprintf(answer->warning, sizeof answer->warning, "partial answer");
	} else if (warning) {
		snprintf(answer->warning, sizeof answer->warning, "Prometheus warns: %s", warning);
		utf8_make_printable(answer->warning);
	}
}

static bool check_success(const cJSON *json, struct fault *fault) {
	const char *status = json_string(json, "status"), *error = json_string(json, "error");
	if (status && error) {
		fault_at(fault, 0, "Prometheus refused the query: %.400s", error);
		return fault_brief(fault, "query refused");
	}
	return (status && strcmp(status, "success") == 0) || refuse_shape(fault);
}

cJSON *answer_open(struct answer *answer, const char *text, size_t length, struct fault *fault) {
	*answer = (struct answer){0};
	const char *start = words_skip_space(text);
	if (*start != '{') {
		fault_at(fault, 0,
		         "expected the JSON that Prometheus answers at /api/v1/query or "
		         "/api/v1/query_range, got: %.*s",
		         (int)MIN(strcspn(start, "\n"), 80), start);
		fault_brief(fault, "not an answer of Prometheus");
		return NULL;
	}
	cJSON *json = json_read(text, length, fault);
	if (json && !check_success(json, fault)) {
		cJSON_Delete(json);
		return NULL;
	}
	read_warning(answer, json);
	return json;
}

/* A point is [TIME, "VALUE"]. */
static bool is_point(const cJSON *point) {
	return cJSON_IsArray(point) && cJSON_IsNumber(point->child) &&
	       isfinite(point->child->valuedouble) && cJSON_IsString(point->child->next);
}

static bool read_point(struct time_series *series, const cJSON *json, struct fault *fault) {
	if (!is_point(json)) {
		return refuse_shape(fault);
	}
	char *end, *text = json->child->next->valuestring;
	struct point point = {json->child->valuedouble, strtod(text, &end)};
	if (end == text || *end ||
	    (series->points.length && point.time <= time_series_last(series).time)) {
		return refuse_shape(fault);
	}
	buffer_append(&series->points, &point, sizeof point);
	return !series->points.failed || fault_no_memory(fault);
}

static int compare_members(const void *left, const void *right) {
	return strcmp((*(cJSON *const *)left)->string, (*(cJSON *const *)right)->string);
}

/* As Prometheus does for a scraped label, this moves aside one whose name is taken. */
static const char *label_key(const char *name) {
	static const char *const renamed[] = {"exported_value", "exported_values", "exported_time",
	                                      "exported_times", "exported_step"};
	for (size_t i = 0; i < ARRAY_LENGTH(renamed); i++) {
		if (strcmp(name, renamed[i] + strlen("exported_")) == 0) {
			return renamed[i];
		}
	}
	return name;
}

static bool read_labels(struct time_series *series, const cJSON *metric, struct fault *fault) {
	const cJSON *sorted[256];
	size_t count = 0;
	for (const cJSON *label = cJSON_IsObject(metric) ? metric->child : NULL; label;
	     label = label->next) {
		if (!cJSON_IsString(label) || count == ARRAY_LENGTH(sorted)) {
			return refuse_shape(fault);
		}
		sorted[count++] = label;
	}
	qsort(sorted, count, sizeof(cJSON *), compare_members);
	bool added = (series->labels = cJSON_CreateObject());
	for (size_t i = 0; added && i < count; i++) {
		added = cJSON_AddStringToObject(series->labels, label_key(sorted[i]->string),
		                                sorted[i]->valuestring);
	}
	return added || fault_no_memory(fault);
}

static bool read_series(struct answer *answer, const cJSON *json, struct fault *fault) {
	struct time_series *series = &answer->series[answer->count++];
	if (json_member(json, "histogram") || json_member(json, "histograms")) {
		fault_at(fault, 0, "a native histogram is no number: use histogram_quantile()");
		return fault_brief(fault, "a native histogram");
	}
	if (!read_labels(series, json_member(json, "metric"), fault)) {
		return false;
	}
	const cJSON *points = json_member(json, "values");
	if (!cJSON_IsArray(points) || !points->child) {
		return read_point(series, is_point(json) ? json : json_member(json, "value"), fault);
	}
	answer->is_range = true;
	for (const cJSON *point = points->child; point; point = point->next) {
		if (!read_point(series, point, fault)) {
			return false;
		}
	}
	return true;
}

static bool read_result(struct answer *answer, const cJSON *result, struct fault *fault) {
	/* Thanos and Mimir write an empty result as null. */
	if (!cJSON_IsArray(result) && !cJSON_IsNull(result)) {
		return refuse_shape(fault);
	}
	size_t count = cJSON_GetArraySize(result);
	if (count > LIMIT_HISTORY) {
		fault_at(fault, 0, "its %zu series are past the limit of %d: narrow the query", count,
		         LIMIT_HISTORY);
		return fault_brief(fault, "too many series");
	}
	if (!(answer->series = calloc(count + 1, sizeof *answer->series))) {
		return fault_no_memory(fault);
	}
	if (is_point(result)) {
		return read_series(answer, result, fault); /* A scalar is one point, with no labels. */
	}
	for (const cJSON *item = result->child; item; item = item->next) {
		if (!read_series(answer, item, fault)) {
			return false;
		}
	}
	if (answer->is_range) {
		answer_sort(answer);
	}
	return true;
}

bool answer_read(struct answer *answer, const char *text, size_t length, struct fault *fault) {
	cJSON *json = answer_open(answer, text, length, fault);
	bool valid =
		json && read_result(answer, json_member(json_member(json, "data"), "result"), fault);
	cJSON_Delete(json);
	return valid;
}

void answer_finish(struct answer *answer) {
	for (size_t i = 0; i < answer->count; i++) {
		time_series_finish(&answer->series[i]);
	}
	free(answer->series);
	*answer = (struct answer){0};
}

static int compare_labels(const void *left, const void *right) {
	const cJSON *a = ((const struct time_series *)left)->labels->child;
	const cJSON *b = ((const struct time_series *)right)->labels->child;
	for (; a && b; a = a->next, b = b->next) {
		int order = strcmp(a->string, b->string);
		if (order || (order = strverscmp(a->valuestring, b->valuestring))) {
			return order;
		}
	}
	return !!a - !!b;
}

void answer_sort(struct answer *answer) {
	qsort(answer->series, answer->count, sizeof *answer->series, compare_labels);
}

int answers_compare(const struct answer *a, size_t place_in_a, const struct answer *b,
                    size_t place_in_b) {
	if (place_in_a == a->count || place_in_b == b->count) {
		return place_in_a == a->count ? 1 : -1;
	}
	return compare_labels(&a->series[place_in_a], &b->series[place_in_b]);
}

void time_series_finish(struct time_series *series) {
	cJSON_Delete(series->labels);
	buffer_finish(&series->points);
	series->labels = NULL;
}

cJSON *sample_json(double value) {
	if (isinf(value)) {
		return cJSON_CreateString(value > 0 ? "+Inf" : "-Inf");
	}
	return isnan(value) ? cJSON_CreateNull() : cJSON_CreateNumber(value);
}

cJSON *time_series_add(cJSON *data, const struct time_series *series, struct point reading) {
	cJSON *object = cJSON_Duplicate(series->labels, true);
	if (!cJSON_AddItemToArray(data, object)) {
		cJSON_Delete(object);
		return NULL;
	}
	bool added = cJSON_AddItemToObjectCS(object, "value", sample_json(reading.value)) &&
	             cJSON_AddNumberToObject(object, "time", reading.time);
	return added ? object : NULL;
}

static bool add_point(cJSON *times, cJSON *values, struct point point) {
	return cJSON_AddItemToArray(times, cJSON_CreateNumber(point.time)) &&
	       cJSON_AddItemToArray(values, sample_json(point.value));
}

bool time_series_add_points(cJSON *object, const struct time_series *series, double step,
                            bool has_ended) {
	cJSON *times = cJSON_AddArrayToObject(object, "times");
	cJSON *values = cJSON_AddArrayToObject(object, "values");
	bool added = times && values && cJSON_AddNumberToObject(object, "step", step);
	for (size_t i = 0; added && i < time_series_length(series); i++) {
		added = add_point(times, values, time_series_points(series)[i]);
	}
	struct point gap = {time_series_last(series).time + step, NAN};
	return added && (!has_ended || add_point(times, values, gap));
}
