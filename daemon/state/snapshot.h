#pragma once

#include "scene/scene.h"
#include "state/manifest.h"

/* The scene at one moment: taken on the loop, and then written by any thread. */
struct snapshot {
	double now;
	struct manifest manifest;
	struct buffer lines;
	bool begun;
	const struct node *next_node;
	struct surface pixels; /* A copy of the canvas, unless the manifest names one already. */
};

/* `canvas` is the part that holds the canvas as it is now, or NULL. */
void snapshot_init(struct snapshot *snapshot, const struct scene *scene, const struct part *canvas);
void snapshot_finish(struct snapshot *snapshot);

/* The scene must not change between turns. It fails only for want of memory. */
enum progress snapshot_take(struct snapshot *snapshot, struct scene *scene, double deadline);

/* Sets errno when it fails, and then the folder still holds a whole state. */
bool snapshot_write(struct snapshot *snapshot, int folder);
