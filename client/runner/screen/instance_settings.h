#pragma once

#include "client/runner/screen/instance.h"

/*
 * An instance's settings for "url" or "send", with every expression evaluated. NULL while one waits
 * for data, and then the fault's brief is empty, or on a fault. `variables` take the place of its
 * own.
 */
cJSON *instance_settings(struct instance *instance, const char *address, const cJSON *variables,
                         struct fault *fault);

/* Adds what a source of that type must know of the line that uses it. */
void instance_describe_use(const struct instance *instance, const struct source_type *type,
                           cJSON *settings);
