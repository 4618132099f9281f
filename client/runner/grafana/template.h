#pragma once

#include "client/runner/grafana/line.h"

/*
 * Rewrites text that has Grafana's $name, ${name:format} or [[name]] in it. Only the dashboard's
 * own variables are passed on as variables. One that has no value refuses the subject.
 */

/* PromQL on one line, which is escaped by Grafana's rules when it is asked. NULL if refused. */
const char *template_query(struct importer *importer, const char *query);

/* For KEY.label and step, which the query source fills in. */
const char *template_setting(struct importer *importer, const char *text);

/* A jq string, in words or as a regular expression. NULL if the text has no variable. */
const char *template_expression(struct importer *importer, const char *text, bool is_regex);

/* The text without its variables. */
const char *template_strip(struct importer *importer, const char *text);

/* Sets a field to the text, or to an expression if it has variables. */
void line_set_template(struct line *line, const char *field, const char *text);
