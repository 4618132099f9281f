#pragma once

#include "client/runner/grafana/importer.h"

/* An entry of the `__inputs` of an export, or NULL. */
const cJSON *input_find(const struct importer *importer, const char *name);

/*
 * Whether a query goes to the one Prometheus that the user's server stands for, which is the first
 * that the dashboard names. If not, the subject is refused. `inherited` is the panel's data source.
 */
bool data_source_check(struct importer *importer, const cJSON *own, const cJSON *inherited);
