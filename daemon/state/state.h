#pragma once

#include "base/task.h"
#include "base/worker.h"
#include "scene/declaration.h"
#include "state/outcome.h"
#include "state/snapshot.h"

/* What tells whether a scene has changed. */
struct scene_marks {
	uint64_t revision, canvas_revision, structure_revision, person_revision;
};

/* Keeps a scene in a folder: restores it at the start, and decides when it is saved. */
struct state {
	const char *path;
	int folder;     /* -1 if it is missing on a read-only file system. */
	bool read_only; /* The file system was so at the start. Only the op `save` tries to write. */
	struct scene *scene;
	double autosave_seconds;
	bool restored;
	bool must_set_aside; /* What is in the folder could not be used, nor yet be moved. */

	struct task task;
	struct alarm alarm;
	struct worker *writer; /* Its own, so that a slow disk holds up no image. */
	struct job writing;

	enum state_phase {
		STATE_IDLE,
		STATE_TAKING,
		STATE_SPILLING, /* It keeps the scene lock while the writer makes room. */
		STATE_WRITING,
	} phase;
	struct snapshot snapshot;
	int write_errno;
	struct scene_marks saved, saving;
	struct canvas_parts canvases[MAX_SCREENS]; /* As of `saved`. */
	struct buffer absent_screens;              /* The saved lines of screens that are not here. */
	struct save_outcome outcome;
	double rested_at;  /* Objects that come or go cause no save before this. */
	double worn_until; /* Nor does a person's change before this. It grows with what saves write. */
	struct list next_saves, these_saves; /* Of struct waiter. */
};

/* Logs why it fails. */
bool state_init(struct state *state, struct scene_clock *clock, struct scheduler *scheduler,
                struct scene *scene, const char *path, double autosave_seconds);

/* Blocks until what has changed is saved. False if that failed. Safe when all zeros. */
bool state_finish(struct state *state);

/*
 * Once, before anything is saved. It blocks, and its arguments are as for restore_scene. False if
 * nothing came back, or what did is too old to say what --scene declared.
 */
bool state_restore(struct state *state, struct worker *decoder,
                   const struct declaration *scene_file);

/* Call it whenever the scene may have changed. Safe when all zeros. */
void state_plan(struct state *state);

/* Releases the waiter once the scene as it is now is on the disk, or with the reason why not. */
void state_save(struct state *state, struct waiter *waiter);
