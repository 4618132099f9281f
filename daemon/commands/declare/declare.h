#pragma once

#include "commands/call.h"

struct declaration;

/* Whether `declare` takes this command: it is an object with an id, or a setting. */
bool record_is_declarable(const struct record *record);

/*
 * Makes the call's next `declare` the one of --scene, whose faulty commands are left out while the
 * rest applies. It takes over `declaration`, which holds what the file paints on the canvas. With
 * `keeps_live_values`, only what is missing from the scene is made. False when out of memory.
 */
bool declare_for_scene_file(struct call *call, struct declaration *declaration,
                            bool keeps_live_values);

/* Takes NULL. */
void plan_destroy(struct plan *plan);
