#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/data/split.h"
#include "protocol/number.h"
#include "protocol/words.h"

/* The answers of /api/v1/query and /api/v1/query_range. */

#define METRIC_NAME "__name__"
#define VALUE_HEADING "Value"

struct series {
	const cJSON *labels;
	const cJSON *point, *last_point; /* Each is [TIME, "VALUE"]. `point` is the next to be read. */
	char name[256];
};

struct answer {
	struct series *series;
	size_t count;
	const char *labels[LIMIT_CELLS - 1]; /* Those that name the series. */
	size_t label_count;
};

static bool is_point(const cJSON *point) {
	return cJSON_IsArray(point) && cJSON_IsNumber(point->child) &&
	       isfinite(point->child->valuedouble) && cJSON_IsString(point->child->next);
}

static double point_time(const cJSON *point) {
	return cJSON_GetNumberValue(cJSON_GetArrayItem(point, 0));
}

static const char *point_value(const cJSON *point) {
	const char *value = point->child->next->valuestring;
	return strcmp(value, "NaN") == 0 ? "" : value;
}

static const cJSON *next_point(const struct series *series, const cJSON *point) {
	return point == series->last_point ? NULL : point->next;
}

static bool refuse_shape(struct fault *fault) {
	return fault_at(fault, 0,
	                "this is not the answer of Prometheus to /api/v1/query or /api/v1/query_range");
}

static bool read_series(struct series *series, const cJSON *json, struct fault *fault) {
	const cJSON *points = json_member(json, "values"), *one = json_member(json, "value");
	const cJSON *labels = json_member(json, "metric");
	*series = (struct series){cJSON_IsObject(labels) ? labels : NULL,
	                          cJSON_IsArray(points) ? points->child : one};
	if (json_member(json, "histogram") || json_member(json, "histograms")) {
		return fault_at(fault, 0, "a native histogram is no number: use histogram_quantile()");
	}
	for (const cJSON *point = series->point; point; point = point == one ? NULL : point->next) {
		if (!is_point(point) ||
		    (series->last_point && point_time(point) <= point_time(series->last_point))) {
			return refuse_shape(fault);
		}
		series->last_point = point;
	}
	return series->point || refuse_shape(fault);
}

static bool read_result(struct answer *answer, const cJSON *result, struct fault *fault) {
	if (!cJSON_IsArray(result)) {
		return refuse_shape(fault);
	}
	/* A scalar is one point, with no labels. */
	bool is_scalar = is_point(result);
	size_t count = is_scalar ? 1 : cJSON_GetArraySize(result);
	if (count > LIMIT_HISTORY) {
		return fault_at(fault, 0, "its %zu series are past the limit of %d: narrow the query",
		                count, LIMIT_HISTORY);
	}
	if (!(answer->series = calloc(count + 1, sizeof *answer->series))) {
		return fault_no_memory(fault);
	}
	if (is_scalar) {
		answer->series[answer->count++] = (struct series){NULL, result, result};
		return true;
	}
	for (const cJSON *item = result->child; item; item = item->next) {
		if (!read_series(&answer->series[answer->count++], item, fault)) {
			return false;
		}
	}
	return true;
}

static const char *label_value(const struct series *series, const char *label) {
	const char *value = json_string(series->labels, label);
	return value ? value : "";
}

static bool label_differs(const struct answer *answer, const char *label) {
	for (size_t i = 1; i < answer->count; i++) {
		if (strcmp(label_value(&answer->series[i], label), label_value(answer->series, label)) !=
		    0) {
			return true;
		}
	}
	return false;
}

static bool has_label(const struct answer *answer, const char *label) {
	for (size_t i = 0; i < answer->label_count; i++) {
		if (strcmp(answer->labels[i], label) == 0) {
			return true;
		}
	}
	return false;
}

static void add_label(struct answer *answer, const char *label) {
	if (answer->label_count < ARRAY_LENGTH(answer->labels) && !has_label(answer, label)) {
		answer->labels[answer->label_count++] = label;
	}
}

static void find_all_labels(struct answer *answer) {
	for (size_t i = 0; i < answer->count; i++) {
		const cJSON *label;
		cJSON_ArrayForEach(label, answer->series[i].labels) {
			add_label(answer, label->string);
		}
	}
}

/* A lone series differs in nothing. Its instance names it best, and then its other labels. */
static bool names_lone_series(const struct answer *all, const char *label) {
	return has_label(all, "instance") ? strcmp(label, "instance") == 0
	                                  : strcmp(label, METRIC_NAME) != 0 || all->label_count == 1;
}

static void find_differing_labels(struct answer *answer, const struct answer *all) {
	for (size_t i = 0; i < all->label_count; i++) {
		const char *label = all->labels[i];
		if (answer->count > 1 ? label_differs(all, label) : names_lone_series(all, label)) {
			add_label(answer, label);
		}
	}
}

static void list_labels(char *text, size_t bytes, const struct answer *answer) {
	*text = '\0';
	for (size_t i = 0, used = 0; i < answer->label_count; i++, used = strlen(text)) {
		snprintf(text + used, bytes - used, "%s%s", i ? ", " : "", answer->labels[i]);
	}
}

static bool take_given_labels(struct answer *answer, const struct answer *all,
                              const struct table_names *by, struct fault *fault) {
	for (size_t i = 0; i < by->count; i++) {
		if (all->count && !has_label(all, by->items[i])) {
			char labels[200];
			list_labels(labels, sizeof labels, all);
			return fault_at(fault, 0, "no series has the label \"%.40s\" for by=; they have %s",
			                by->items[i], *labels ? labels : "none");
		}
		add_label(answer, by->items[i]);
	}
	return true;
}

static void name_series(struct series *series, const struct answer *answer) {
	for (size_t i = 0, used = 0; i < answer->label_count; i++, used = strlen(series->name)) {
		const char *value = label_value(series, answer->labels[i]);
		snprintf(series->name + used, sizeof series->name - used, "%s%s", used && *value ? " " : "",
		         value);
	}
}

/* Of two series with one name, a status would show only the second, and could hide a failure. */
static bool check_names_differ(const struct answer *answer, struct fault *fault) {
	for (size_t i = 0; i < answer->count; i++) {
		for (size_t j = 0; j < i; j++) {
			if (strcmp(answer->series[i].name, answer->series[j].name) == 0) {
				return fault_at(fault, 0,
				                "two series are both named \"%.60s\": give by= more labels, or "
				                "join the series in the query, as with sum by (...)",
				                answer->series[i].name);
			}
		}
	}
	return true;
}

static bool name_all(struct answer *answer, const struct table_names *by, struct fault *fault) {
	struct answer all = *answer;
	find_all_labels(&all);
	if (!by->count) {
		find_differing_labels(answer, &all);
	} else if (!take_given_labels(answer, &all, by, fault)) {
		return false;
	}
	for (size_t i = 0; i < answer->count; i++) {
		name_series(&answer->series[i], answer);
	}
	return true;
}

/* The shortest time between two points of a series, or INFINITY. */
static double find_step(const struct answer *answer) {
	double step = INFINITY;
	for (const struct series *series = answer->series; series < answer->series + answer->count;
	     series++) {
		for (const cJSON *point = series->point; next_point(series, point); point = point->next) {
			step = MIN(step, point_time(point->next) - point_time(point));
		}
	}
	return step;
}

/* A row for each series, with its latest value. One that ended before the others has none. */
static void take_latest(struct grid *grid, const struct answer *answer, enum table_use use) {
	size_t labels = use == USE_ROWS ? answer->label_count : 0;
	for (size_t i = 0; i < labels; i++) {
		grid_add_cell(grid, strcmp(answer->labels[i], METRIC_NAME) ? answer->labels[i] : "metric");
	}
	if (use == USE_STATES) {
		grid_add_cell(grid, "Name");
	}
	grid_add_cell(grid, VALUE_HEADING);
	grid_end_row(grid, 0);
	double newest = -INFINITY, step = find_step(answer);
	for (size_t i = 0; i < answer->count; i++) {
		newest = MAX(newest, point_time(answer->series[i].last_point));
	}
	for (const struct series *series = answer->series; series < answer->series + answer->count;
	     series++) {
		for (size_t i = 0; i < labels; i++) {
			grid_add_cell(grid, label_value(series, answer->labels[i]));
		}
		if (use == USE_STATES) {
			grid_add_cell(grid, *series->name ? series->name : VALUE_HEADING);
		}
		bool is_current = newest - point_time(series->last_point) < step * 0.99;
		grid_add_cell(grid, is_current ? point_value(series->last_point) : "");
		grid_end_row(grid, 0);
	}
}

static double earliest_time(const struct answer *answer) {
	double time = INFINITY;
	for (size_t i = 0; i < answer->count; i++) {
		time = answer->series[i].point ? MIN(time, point_time(answer->series[i].point)) : time;
	}
	return time;
}

static void add_time(struct grid *grid, double time) {
	char text[NUMBER_TEXT_BYTES];
	grid_add_cell(grid, number_format(text, time));
}

static int compare_names(const void *left, const void *right) {
	return strcmp(((const struct series *)left)->name, ((const struct series *)right)->name);
}

/*
 * A row for each step, with a column for each series. The raw points of a range such as up[5m] come
 * at each target's own moment of the step, so a row takes all that fall within one.
 */
static void take_samples(struct grid *grid, struct answer *answer) {
	/* A query's order can change from one answer to the next, and a series must keep its colour. */
	if (answer->count) {
		qsort(answer->series, answer->count, sizeof *answer->series, compare_names);
	}

	struct series *first = answer->series, *end = first + answer->count;
	grid_add_cell(grid, "time");
	for (const struct series *series = first; series < end; series++) {
		grid_add_cell(grid, series->name);
	}
	grid_end_row(grid, 0);
	double step = find_step(answer), previous = INFINITY;
	for (double time; isfinite(time = earliest_time(answer)); previous = time) {
		/* An answer leaves out the steps that have no data, and a line must not bridge them. */
		if (time - previous > 1.5 * step) {
			add_time(grid, previous + step);
			grid_end_row(grid, 0);
		}
		add_time(grid, time);
		for (struct series *series = first; series < end; series++) {
			bool is_due = series->point && point_time(series->point) - time <= step * 0.99;
			grid_add_cell(grid, is_due ? point_value(series->point) : "");
			series->point = is_due ? next_point(series, series->point) : series->point;
		}
		grid_end_row(grid, 0);
	}
}

static bool check_count(const struct answer *answer, enum table_use use, struct fault *fault) {
	if (use == USE_VALUE && answer->count > 1) {
		char labels[200];
		list_labels(labels, sizeof labels, answer);
		return fault_at(fault, 0,
		                "the answer has %zu series, which differ in %s, and this shows one: choose "
		                "it by its labels, or use sum() or max()",
		                answer->count, labels);
	}
	if (use == USE_SERIES && answer->count > LIMIT_SERIES) {
		return fault_at(fault, 0,
		                "the answer has %zu series, past a chart's limit of %d: narrow the query, "
		                "or use sum by (...)",
		                answer->count, LIMIT_SERIES);
	}
	return use == USE_ROWS || check_names_differ(answer, fault);
}

static bool check_success(const cJSON *json, struct table *table, struct fault *fault) {
	const char *status = json_string(json, "status"), *error = json_string(json, "error");
	if (!status || (strcmp(status, "success") != 0 && !error)) {
		return refuse_shape(fault);
	}
	const char *warning =
		cJSON_GetStringValue(cJSON_GetArrayItem(json_member(json, "warnings"), 0));
	if (warning) {
		snprintf(table->warning, sizeof table->warning, "Prometheus warns: %s", warning);
	}
	return !error || fault_at(fault, 0, "Prometheus refused the query: %.400s", error);
}

static cJSON *parse_answer(struct text_line text, struct fault *fault) {
	const char *start = words_skip_space(text.at);
	if (*start != '{') {
		fault_at(fault, 0,
		         "expected the JSON that Prometheus answers at /api/v1/query or "
		         "/api/v1/query_range, got: %.*s",
		         (int)MIN(strcspn(start, "\n"), 80), start);
		return NULL;
	}
	cJSON *json = json_read(text.at, strlen(text.at), fault);
	if (!json) {
		fault->line += text.line - 1;
	}
	return json;
}

bool split_prometheus(struct table *table, struct text_line text, enum table_use use,
                      const struct table_names *by, struct fault *fault) {
	struct answer answer = {0};
	cJSON *json = parse_answer(text, fault);
	bool valid = json && check_success(json, table, fault) &&
	             read_result(&answer, json_member(json_member(json, "data"), "result"), fault) &&
	             name_all(&answer, by, fault) && check_count(&answer, use, fault);
	table->header = HEADER_PRESENT;
	table->holds_numbers = table->grid.keeps_blank_rows = true;
	if (valid && use == USE_SERIES) {
		take_samples(&table->grid, &answer);
	} else if (valid) {
		take_latest(&table->grid, &answer, use);
	}
	free(answer.series);
	cJSON_Delete(json);
	return valid;
}
