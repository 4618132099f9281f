#pragma once

#include "scene/scene.h"
#include "state/manifest.h"

/*
 * The scene at one moment: taken on the loop, and then written by any thread. It is outside the
 * memory limit, so that whatever was accepted can be saved, and it keeps few lines in memory.
 */
struct snapshot {
	double now;
	struct budget budget;
	struct manifest manifest;
	struct buffer lines;
	size_t line_start;
	size_t written_bytes;       /* Once it is written. */
	struct part_stream spilled; /* The lines before those. */
	const struct node *node;
	bool node_begun;
	size_t node_position;
	struct surface pixels[MAX_SCREENS]; /* A copy of each canvas that the manifest does not name. */
};

/*
 * Begins it. `unchanged` holds the parts of each canvas that is as it was saved, and `kept` lines
 * to write as they are. False when out of memory, and it needs finishing even then.
 */
bool snapshot_init(struct snapshot *snapshot, struct scene *scene,
                   const struct canvas_parts unchanged[MAX_SCREENS], const struct buffer *kept);
void snapshot_finish(struct snapshot *snapshot, int folder);

/*
 * The scene must not change between turns. After PROGRESS_WAIT, call snapshot_spill before going
 * on. It fails only for want of memory.
 */
enum progress snapshot_take(struct snapshot *snapshot, double deadline);

/* These two set errno when they fail, and then the folder still holds a whole state. */
bool snapshot_spill(struct snapshot *snapshot, int folder);
bool snapshot_write(struct snapshot *snapshot, int folder);
