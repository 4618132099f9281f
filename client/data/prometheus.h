#pragma once

#include "client/command/command.h"
#include "client/data/data.h"

/*
 * As data, an answer of Prometheus is an array with an object for each series: its labels, its
 * latest `value` and `time`, and for a range its `times`, `values` and `step`. The members below
 * start with two underscores, which Prometheus reserves, so that no label can take their place.
 */
#define SERIES_NAME "__series__"
#define SERIES_QUERY "__query__" /* Only from query=: the KEY of KEY.query, or "". */
#define METRIC_NAME "__name__"

/* The parser of format=prometheus. */
cJSON *prometheus_parse(const struct data_request *request, const char *text, size_t length,
                        struct fault *fault);

bool prometheus_is_series(const cJSON *data);

/* Puts series into a command, in the form that its op takes. */
bool prometheus_bind(struct command *command, const cJSON *data, struct fault *fault);

/* Whether a member of a series is one of its labels, other than the metric's name. */
bool prometheus_is_label(const cJSON *member);

/*
 * Names a series. In a template, {{LABEL}} stands for that label's value. With no template, the
 * name is the values of its labels, less those that `query` spells out. Both may be NULL. The
 * name never depends on the other series, so a series keeps it as they come and go.
 */
bool prometheus_name(cJSON *series, const char *template, const char *query);

/* Where series have the same name, adds to each the labels in which they differ. */
bool prometheus_separate_names(cJSON *data);
