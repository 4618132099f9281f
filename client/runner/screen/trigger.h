#pragma once

#include "client/runner/screen/instance.h"

/* The op of an `at` or a `when` line. */

void trigger_init(struct instance *instance);

/* Evaluates a `when` line's condition. If that has turned true, trigger_send runs the op. */
void trigger_refresh(struct instance *instance);
void trigger_send(struct instance *instance);

/* Sends the op, which was due that long ago. */
void trigger_run(struct instance *instance, double late_seconds);
