#pragma once

#include "scene/scene.h"

/* A command with an id, and what comes with it. */
struct update {
	const struct record *record;
	struct image *image; /* Its `data`. */
	struct error *error;
	struct error *warning; /* Its code stays as it is unless there is something to say. */
	int *descriptor;       /* As in struct node_change. */
	/* Unless NULL, `record` is merged into this, in place of what the node has now. */
	const struct record *base;
	bool drops_data; /* The node's history and picture go first, and it starts with no age. */
	bool keeps_age;  /* A person made it, which does not show that the node's source is alive. */
};

/* Creates, merges or replaces a node. On failure nothing has changed. */
enum progress scene_update(struct scene *scene, const struct update *update);

/*
 * Finds the faults that scene_update would, but for those of groups and limits, and changes
 * nothing. It gives how much more the objects would cost to repaint.
 */
enum progress scene_try_update(struct scene *scene, const struct update *update,
                               double *more_screenfuls);

/*
 * Makes a node from saved state, as of the steady time `then`, over any other of its id. If it has
 * a ttl, it is stale until it is renewed.
 */
enum progress scene_restore_node(struct scene *scene, const struct update *update, double then,
                                 double renewed_wall);
