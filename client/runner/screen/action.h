#pragma once

#include "client/runner/screen/instance.h"

/*
 * What on= or send= does when an object is tapped or a control is changed. One runs at a time, and
 * of the changes that wait, the latest wins. A control whose action fails goes back.
 */

/* Call when the line's settings may have changed. It connects to a broker before the first touch.
 */
void action_prepare(struct instance *instance);

/* A control whose action is cut short goes back. */
void action_destroy(struct instance *instance);

void action_take_event(struct instance *instance, const cJSON *event);

/* Call just before an `at` or a `when` line gives the control a value, so that the device follows.
 */
void action_take_value(struct instance *instance, const cJSON *value);
