#include "client/runner/sources/prometheus_round.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/sources/prometheus_request.h"
#include "protocol/json.h"

/* Stands in for the width of a tile that has not been laid out yet. */
#define USUAL_WIDTH 960
/* Clocks that differ by more than this make a window miss the newest samples. */
#define MAX_CLOCK_ERROR 300

struct exchange {
	struct prometheus_request request;
	struct query *query;
	struct span span; /* Of a range. */
};

static struct prometheus_source *owner_of(const struct prometheus_request *request) {
	return (struct prometheus_source *)request->source;
}

void round_cancel(struct prometheus_source *self) {
	/* From the last, so that cancelling one does not start the next. */
	while (self->exchange_count) {
		prometheus_request_cancel(&self->exchanges[--self->exchange_count].request);
	}
	free(self->exchanges);
	self->exchanges = NULL;
}

/* One query's failure is the line's, since a sum of the others would look whole. */
static void fail(struct prometheus_source *self, const char *failure, double retry_seconds) {
	round_cancel(self);
	source_fail(&self->source, failure);
	source_done(&self->source, retry_seconds);
}

/* The screen gets the cause, and the log gets the server's own words, once. */
static void fail_with(struct prometheus_source *self, const struct fault *fault,
                      double retry_seconds) {
	unsigned hash = text_hash(HASH_START, fault->message);
	if (hash != self->reported) {
		report(STATUS_REFUSED, "%s: %s", self->source.label, fault->message);
	}
	self->reported = hash;
	fail(self, fault->brief, retry_seconds);
}

static void deliver(struct prometheus_source *self, cJSON *data, const char *warning) {
	round_cancel(self);
	self->reported = 0;
	struct message message = {.data = data, .warning = *warning ? warning : NULL};
	cJSON *additions = cJSON_CreateObject();
	if (self->plan.kept_before) {
		json_set_number(additions, "keep_before", self->plan.kept_before);
		message.fields = additions;
	}
	/* Empty data would clear the chart, which still has its earlier points to show. */
	if (self->plan.kept_before && !data->child) {
		cJSON_AddArrayToObject(additions, "datasets");
		message.data = NULL;
	}
	source_deliver(&self->source, &message);
	cJSON_Delete(additions);
	cJSON_Delete(data);
	source_done(&self->source, 0);
}

static void end_exchange(struct prometheus_source *self, const struct answer *answer) {
	if (*answer->warning) {
		memcpy(self->warning, answer->warning, sizeof self->warning);
	}
	if (!--self->unanswered) {
		deliver(self, plan_data(&self->plan, self->now), self->warning);
	}
}

/* Ends the round and returns true if the request failed. A refusal has its reason in its body. */
static bool take_failure(struct prometheus_source *self, const struct http_response *response) {
	if (!response->failure) {
		return false;
	}
	cJSON *json = response->status ? cJSON_Parse(response->body->data) : NULL;
	struct fault fault;
	if (json_string(json, "error")) {
		fault_at(&fault, 0, "Prometheus refused the query: %.400s", json_string(json, "error"));
		bool is_the_query = response->status == 400 || response->status == 422;
		fault_brief(&fault, is_the_query ? "query refused" : response->failure);
		/* Asking again at once would not mend the query. */
		fail_with(self, &fault, MAX(response->retry_seconds, self->source.every_seconds));
	} else {
		fail(self, response->failure, response->retry_seconds);
	}
	cJSON_Delete(json);
	return true;
}

/* The answer needs finishing only if this returns true. */
static bool read_answer(struct prometheus_source *self, struct answer *answer,
                        const struct http_response *response) {
	struct fault fault;
	if (take_failure(self, response)) {
		return false;
	}
	if (!answer_read(answer, response->body->data, response->body->length, &fault)) {
		answer_finish(answer);
		fail_with(self, &fault, self->source.every_seconds);
		return false;
	}
	return true;
}

static void take_range(struct prometheus_request *request, const struct http_response *response) {
	struct prometheus_source *self = owner_of(request);
	struct exchange *exchange = (struct exchange *)request;
	struct query *query = exchange->query;
	struct answer answer;
	if (read_answer(self, &answer, response)) {
		answer_sort(&answer);
		bool merged =
			window_merge(&query->window, &answer, exchange->span, self->plan.window, query->step);
		end_exchange(memory_check(merged ? self : NULL), &answer);
		answer_finish(&answer);
	}
}

static void take_present(struct prometheus_request *request, const struct http_response *response) {
	struct prometheus_source *self = owner_of(request);
	struct query *query = ((struct exchange *)request)->query;
	struct answer *answer = &query->present;
	if (!read_answer(self, answer, response)) {
		return;
	}
	if (query->lookup.kind) {
		cJSON_Delete(query->values);
		query->values = memory_check(lookup_result_lines(answer));
	} else if (query->step && answer->count) {
		answer_sort(answer);
		double server_time = time_series_last(answer->series).time;
		self->clocks_differ =
			fabs(server_time - loop_wall(self->source.all->loop)) > MAX_CLOCK_ERROR;
		if (self->clocks_differ) {
			snprintf(self->warning, sizeof self->warning, "the server's clock differs from ours");
		}
	}
	end_exchange(self, answer);
}

static void take_label_values(struct prometheus_request *request,
                              const struct http_response *response) {
	struct prometheus_source *self = owner_of(request);
	struct query *query = ((struct exchange *)request)->query;
	struct answer answer;
	struct fault fault;
	if (take_failure(self, response)) {
		return;
	}
	cJSON *json = answer_open(&answer, response->body->data, response->body->length, &fault);
	if (!json) {
		fail_with(self, &fault, self->source.every_seconds);
		return;
	}
	cJSON_Delete(query->values);
	query->values = cJSON_IsArray(json_member(json, "data"))
	                    ? cJSON_DetachItemFromObjectCaseSensitive(json, "data")
	                    : cJSON_CreateArray();
	cJSON_Delete(json);
	end_exchange(self, &answer);
}

static struct exchange *add_exchange(struct prometheus_source *self, struct query *query,
                                     void (*done)(struct prometheus_request *,
                                                  const struct http_response *)) {
	struct exchange *exchange = &self->exchanges[self->exchange_count++];
	prometheus_request_init(&exchange->request, &self->source, done);
	exchange->query = query;
	self->unanswered++;
	return exchange;
}

/* This is the one request that Prometheus does not take as a POST. */
static void ask_label_values(struct prometheus_source *self, struct query *query) {
	const struct lookup *lookup = &query->lookup;
	struct buffer form = {0};
	if (lookup->inner_length) {
		form_add(&form, "match%5B%5D", lookup->inner, lookup->inner_length);
	}
	form_add_number(&form, "start", self->now - ceil(self->plan.window));
	form_add_number(&form, "end", self->now + 1);
	char *path = text_format("label/%s/values", lookup->label);
	prometheus_request_send(&add_exchange(self, query, take_label_values)->request, path, &form,
	                        false);
	free(path);
}

/* It names no time, so that the server's clock counts: a board with no battery may be days off. */
static void ask_present(struct prometheus_source *self, struct query *query) {
	const struct lookup *lookup = &query->lookup;
	struct buffer form = {0};
	form_add(&form, "query", lookup->kind ? lookup->inner : query->text,
	         lookup->kind ? lookup->inner_length : strlen(query->text));
	if (self->source.all->loop->stopped_clock) {
		form_add_number(&form, "time", self->now);
	}
	prometheus_request_send(&add_exchange(self, query, take_present)->request, "query", &form,
	                        true);
}

static void ask_range(struct prometheus_source *self, struct query *query, struct span span) {
	struct exchange *exchange = add_exchange(self, query, take_range);
	struct buffer form = {0};
	exchange->span = span;
	form_add(&form, "query", query->text, strlen(query->text));
	form_add_number(&form, "start", span.start);
	form_add_number(&form, "end", span.end);
	form_add_number(&form, "step", query->step);
	prometheus_request_send(&exchange->request, "query_range", &form, true);
}

/* The last step of a long window can be minutes old, and a tile's reading is the value now. */
static bool needs_present(const struct prometheus_source *self, const struct query *query) {
	const struct plan *plan = &self->plan;
	if (!query->step || (plan->has_trend && !query->reduce)) {
		return true;
	}
	return !query->reduce && !plan->needs_even_steps &&
	       (query->step > self->source.every_seconds || !query->window.held.count ||
	        self->clocks_differ);
}

static void ask(struct prometheus_source *self, struct query *query) {
	answer_finish(&query->present);
	if (query->lookup.kind == LOOKUP_LABEL_VALUES) {
		ask_label_values(self, query);
		return;
	}
	query->has_present = needs_present(self, query);
	if (query->step) {
		struct span span = window_next(&query->window, self->plan.window, query->step, self->now);
		bool is_held = query->window.step == query->step && query->window.end == span.end;
		if (!is_held || !query->has_present) {
			ask_range(self, query, span);
		}
	}
	if (query->has_present) {
		ask_present(self, query);
	}
}

/* A new plan starts its windows afresh, so only a width that is far off is worth one. */
static enum promql_outcome make_plan(struct prometheus_source *self, double width,
                                     struct fault *fault) {
	if (self->width && !(width > 2 * self->width || width < self->width / 2)) {
		return PROMQL_READY;
	}
	width = width > 0 ? width : USUAL_WIDTH;
	plan_finish(&self->plan);
	enum promql_outcome outcome = plan_init(&self->plan, self->source.settings, width, fault);
	self->width = outcome == PROMQL_READY ? width : 0;
	return outcome;
}

void round_start(struct prometheus_source *self, double width) {
	struct fault fault = {0};
	source_rest(&self->source, false);
	enum promql_outcome outcome = make_plan(self, width, &fault);
	if (outcome == PROMQL_REFUSED) {
		fail_with(self, &fault, self->source.every_seconds);
	} else if (outcome == PROMQL_NO_VALUE) {
		deliver(self, cJSON_CreateArray(), fault.message);
	} else if (outcome == PROMQL_WAITING) {
		source_done(&self->source, 0);
	} else {
		self->now = floor(loop_wall(self->source.all->loop));
		if (self->needs_whole || plan_looks_back(&self->plan, self->now)) {
			plan_take_back(&self->plan);
		}
		self->needs_whole = false;
		self->exchanges = memory_allocate(2 * self->plan.count * sizeof *self->exchanges);
		self->unanswered = 0;
		*self->warning = '\0';
		for (size_t i = 0; i < self->plan.count; i++) {
			ask(self, &self->plan.queries[i]);
		}
	}
}
