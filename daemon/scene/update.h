#pragma once

#include "scene/scene.h"

/* A command with an id, and what comes with it. */
struct update {
	const struct record *record;
	struct image *image; /* Its `data`. */
	struct error *error;
	struct error *warning; /* Its code stays as it is unless there is something to say. */
	int *descriptor;       /* As in struct node_change. */
};

/* Creates, merges or replaces a node. On failure nothing has changed. */
enum progress scene_update(struct scene *scene, const struct update *update);

/*
 * Makes a node from saved state, as of the steady time `then`, over any other of its id. If it has
 * a ttl, it is stale until it is renewed.
 */
enum progress scene_restore_node(struct scene *scene, const struct update *update, double then,
                                 double renewed_wall);
