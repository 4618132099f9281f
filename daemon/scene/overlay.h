#pragma once

/*
 * Dialogs and notices are nodes that stand over the tree, not in it. So they move no tile, and no
 * list, dump or saved state has them. Of each type, only the oldest shows.
 */

#include "scene/scene.h"

/* Its record is a copy of the command. NULL on failure. */
struct node *overlay_open(struct scene *scene, const struct record *command, struct error *error);
void overlay_close(struct scene *scene, struct node *overlay);
