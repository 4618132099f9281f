#include "client/runner/sources/prometheus_plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/sources/prometheus_reducers.h"
#include "protocol/json.h"
#include "protocol/limits.h"
#include "protocol/ops.h"

#define DEFAULT_WINDOW 3600
/* Prometheus refuses more than 11,000 points, and a chart holds 10,000. */
#define MAX_SAMPLES 4000

/* A span is a number of seconds or a text. `seconds` stays as it is if there is none. */
static bool read_span(const cJSON *json, const char *name, double *seconds, struct fault *fault) {
	const char *text = cJSON_GetStringValue(json);
	if (cJSON_IsNumber(json) && json->valuedouble > 0) {
		*seconds = json->valuedouble;
	} else if (text && strcmp(text, "0") != 0 && !steps_parse(text, seconds)) {
		fault_at(fault, 0, "%s needs a duration, such as 5m, got \"%.40s\"", name, text);
		return fault_brief(fault, "a step or a window is no duration");
	}
	return true;
}

static const cJSON *find_window(const cJSON *settings) {
	return json_member(settings, "window")
	           ?: json_member(json_member(settings, "object"), "window");
}

static bool read_samples(const cJSON *settings, double *samples, struct fault *fault) {
	const char *text = json_string(settings, "samples");
	return !text ||
	       (number_parse(text, NULL, samples, NULL) && *samples >= 1 && *samples <= MAX_SAMPLES) ||
	       fault_at(fault, 0, "samples needs a number from 1 to %d", MAX_SAMPLES);
}

static bool check_reducers(const char *list, struct fault *fault) {
	for (const char *at = list; at; at = strchr(at, ','), at = at ? at + 1 : NULL) {
		if (!reducer_find(at, strcspn(at, ","))) {
			return fault_at(fault, 0,
			                "reduce takes first, last, min, max, mean, median, sum, count, range, "
			                "diff or delta, got \"%.40s\"",
			                at);
		}
	}
	return true;
}

static bool check_variable(void *fault, const char *name) {
	return strcmp(name, "ENV") != 0 ||
	       fault_at(fault, 0, "a query cannot use $ENV: write a line such as let host:=$ENV.HOST");
}

static bool check_words(const cJSON *words, struct fault *fault) {
	const char *step = json_string(words, "step");
	double seconds;
	return promql_each_variable(json_string(words, "query") ?: "", check_variable, fault) &&
	       check_reducers(json_string(words, "reduce"), fault) &&
	       ((step && strchr(step, '$')) ||
	        read_span(json_member(words, "step"), "step", &seconds, fault));
}

static bool read_lookup(struct lookup *lookup, const char *query, struct fault *fault) {
	return lookup_parse(lookup, query) ||
	       fault_at(fault, 0,
	                "malformed query: write label_values(LABEL), label_values(SELECTOR, LABEL) or "
	                "query_result(QUERY)");
}

bool plan_check(const cJSON *settings, struct fault *fault) {
	const cJSON *queries = json_member(settings, "queries"), *words;
	double number;
	cJSON_ArrayForEach(words, queries) {
		struct lookup lookup;
		if (!check_words(words, fault) ||
		    !read_lookup(&lookup, json_string(words, "query") ?: "", fault)) {
			return false;
		}
		if (lookup.kind && queries->child->next) {
			return fault_at(fault, 0,
			                "label_values() or query_result() must be a line's only query");
		}
	}
	return check_words(settings, fault) && read_samples(settings, &number, fault) &&
	       read_span(find_window(settings), "window", &number, fault);
}

static const cJSON *find_variable(void *variables, const char *name) {
	return json_member(variables, name);
}

struct planner {
	const cJSON *settings;
	struct promql_variables variables;
	double samples;
	enum promql_outcome outcome;
	struct fault *fault;
};

/* NULL for no text, and once anything has gone wrong. */
static char *fill(struct planner *planner, const char *text, bool is_query) {
	struct buffer out = {0};
	if (text && planner->outcome == PROMQL_READY) {
		planner->outcome = (is_query ? promql_fill : promql_fill_text)(
			&out, text, &planner->variables, planner->fault);
	}
	if (planner->outcome != PROMQL_READY) {
		buffer_finish(&out);
	}
	return out.data;
}

static double fill_span(struct planner *planner, const cJSON *words, double otherwise) {
	cJSON text = {.type = cJSON_String,
	              .valuestring = fill(planner, json_string(words, "step"), false)};
	if (text.valuestring && *text.valuestring &&
	    !read_span(&text, "step", &otherwise, planner->fault)) {
		planner->outcome = PROMQL_REFUSED;
	}
	free(text.valuestring);
	return otherwise;
}

/* As in Grafana, a query's own step also stands for the scrape interval, and the line's does not.
 */
static struct steps choose_steps(struct planner *planner, const cJSON *words, double window) {
	double scrape_interval = DEFAULT_SCRAPE_INTERVAL;
	if (!read_span(find_variable(planner->variables.context, "scrape_interval"), "scrape_interval",
	               &scrape_interval, planner->fault)) {
		planner->outcome = PROMQL_REFUSED;
	}
	planner->variables.steps =
		steps_choose(window, planner->samples, scrape_interval, scrape_interval);
	double least = fill_span(planner, planner->settings, scrape_interval);
	double own = fill_span(planner, words, 0);
	return steps_choose(window, planner->samples, own ?: least, own ?: scrape_interval);
}

static void plan_query(struct planner *planner, struct plan *plan, const cJSON *words) {
	struct query *query = &plan->queries[plan->count++];
	struct steps steps = planner->variables.steps = choose_steps(planner, words, plan->window);
	query->key = words->string;
	query->text = fill(planner, json_string(words, "query"), true);
	query->label = fill(planner, json_string(words, "label"), false);
	query->reduce = json_string(words, "reduce") ?: json_string(planner->settings, "reduce");
	if (query->text && !read_lookup(&query->lookup, query->text, planner->fault)) {
		planner->outcome = PROMQL_REFUSED;
	}
	if (query->lookup.kind) {
		return;
	}
	if (plan->has_history || query->reduce) {
		query->step = steps.interval;
	} else if (plan->has_trend) {
		query->step = MAX(steps.interval, ceil(plan->window / (LIMIT_TREND - 2)));
	}
}

static bool has_word(const cJSON *json, const char *word) {
	char *text = json ? cJSON_PrintUnformatted(json) : NULL;
	bool found = text && strstr(text, word);
	free(text);
	return found;
}

enum promql_outcome plan_init(struct plan *plan, const cJSON *settings, double width,
                              struct fault *fault) {
	const cJSON *object = json_member(settings, "object"), *words;
	const cJSON *queries = json_member(settings, "queries");
	const char *name = json_string(object, "op");
	const struct op *op = name ? op_find(name, &(struct error){0}) : NULL;
	*plan = (struct plan){
		.queries = memory_allocate((cJSON_GetArraySize(queries) + 1) * sizeof *plan->queries),
		.window = DEFAULT_WINDOW,
		.has_history = op ? op_has_field(op, F_WINDOW) : find_window(settings) != NULL,
		.has_trend = cJSON_IsTrue(json_member(object, "trend")),
		.needs_even_steps = (op && strcmp(op->name, "heatmap") == 0) ||
	                        has_word(json_member(object, "style"), "bars") ||
	                        has_word(json_member(object, "legend"), "sum"),
	};
	struct planner planner = {settings,
	                          {find_variable, json_member(settings, "variables")},
	                          CLAMP(width, 1, MAX_SAMPLES),
	                          PROMQL_READY,
	                          fault};
	if (!read_span(find_window(settings), "window", &plan->window, fault) ||
	    !read_samples(settings, &planner.samples, fault)) {
		return PROMQL_REFUSED;
	}
	cJSON_ArrayForEach(words, queries) {
		plan_query(&planner, plan, words);
	}
	return planner.outcome;
}

void plan_hand_over(struct plan *plan) {
	double settled = INFINITY;
	for (size_t i = 0; i < plan->count; i++) {
		settled =
			MIN(settled, plan->queries[i].reduce ? 0 : window_settled(&plan->queries[i].window));
	}
	for (size_t i = 0; settled > plan->kept_before && i < plan->count; i++) {
		window_forget(&plan->queries[i].window, settled);
	}
	plan->kept_before = plan->count ? MAX(plan->kept_before, settled) : 0;
}

void plan_take_back(struct plan *plan) {
	for (size_t i = 0; plan->kept_before && i < plan->count; i++) {
		window_finish(&plan->queries[i].window);
	}
	plan->kept_before = 0;
}

bool plan_looks_back(const struct plan *plan, double now) {
	for (size_t i = 0; plan->kept_before && i < plan->count; i++) {
		const struct query *query = &plan->queries[i];
		if (window_next(&query->window, plan->window, query->step, now).start < plan->kept_before) {
			return true;
		}
	}
	return false;
}

void plan_finish(struct plan *plan) {
	for (struct query *query = plan->queries; plan->count--; query++) {
		free(query->text);
		free(query->label);
		window_finish(&query->window);
		answer_finish(&query->present);
		cJSON_Delete(query->values);
	}
	free(plan->queries);
	*plan = (struct plan){0};
}
