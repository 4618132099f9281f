#pragma once

/*
 * --scene is a script, whose lines may paint, `set` and `remove`. While it runs, these notes gather
 * what it leaves behind as a `declare`, which is carried out once the saved state is back.
 */

#include "commands/call.h"

struct declaration;

struct notes {
	struct scene *scene;
	struct declaration *declaration; /* With what the script paints on the canvas. */
	struct buffer declare;
	size_t list_offset;
	struct buffer serials;  /* For each command, that of the node that it was for, or 0. */
	struct buffer unloaded; /* The names of images that objects outlived, each with its NUL. */
};

void notes_init(struct notes *notes, struct scene *scene);

/* Safe when all zeros. */
void notes_finish(struct notes *notes);

/* Notes a command that has just succeeded. */
void notes_add(struct notes *notes, const struct record *command);

/* Ends `declare`, without what the script has removed again. False if memory ever ran out. */
bool notes_close(struct notes *notes);

/* After the `declare`: unloads the images that it had to load for the objects that show them. */
void notes_unload(struct notes *notes);
