#pragma once

#include "client/runner/screen/instance.h"

/*
 * Keeps the object or the setting of an instance up to date. The declaration makes it, with its
 * constant fields. What is computed or fetched follows in commands of its own: one for the looks
 * and one for the value, so that a colour that the daemon refuses does not hold back the number.
 */

void tile_init(struct instance *instance);
void tile_finish(struct instance *instance);

/* These three only note what is to be sent. */
void tile_take_reading(struct instance *instance, struct reading *reading);
void tile_refresh(struct instance *instance);
void tile_restore(struct instance *instance);

void tile_send(struct instance *instance);

/* A command that changes the instance's object or setting, with no other fields yet. */
cJSON *tile_start_command(const struct instance *instance);
