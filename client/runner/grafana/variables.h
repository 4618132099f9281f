#pragma once

#include "client/runner/grafana/line.h"

/* Writes a `let` line for each variable of the dashboard, and a source for each that is a query. */
void variables_write(struct importer *importer);

/* By its name in the dashboard. NULL if there is none. */
struct variable *variable_find(struct importer *importer, const char *name);

/* Writes its lines, if that is still to do. False if it has no value to use. */
bool variable_require(struct importer *importer, struct variable *variable);

/* Whether Grafana lets it have several values, and so escapes it as a regular expression. */
bool variable_is_multiple(const struct variable *variable);

/* What "All" stands for in a query, or "" if it stands for the list of all the values. */
const char *variable_all_value(const struct variable *variable);

/* A name like `wanted` that the screen file allows, and that no variable has. */
const char *variable_new_name(struct importer *importer, const char *wanted);
