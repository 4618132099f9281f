#pragma once

#include "client/data/prometheus_answer.h"

/* Grafana's two queries for the values of a variable. Each gives an array of strings. */
struct lookup {
	enum {
		LOOKUP_NONE,
		LOOKUP_LABEL_VALUES, /* label_values(LABEL) or label_values(SELECTOR, LABEL) */
		LOOKUP_QUERY_RESULT, /* query_result(PROMQL) */
	} kind;
	const char *inner; /* The selector or the PromQL, within the query. */
	size_t inner_length;
	char label[128];
};

/* Returns false for a query that starts as one of these and is malformed. */
bool lookup_parse(struct lookup *lookup, const char *query);

/* A line for each series, such as `up{job="node"} 1 1700000000000`. NULL when out of memory. */
cJSON *lookup_result_lines(const struct answer *answer);
