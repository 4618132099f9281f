#pragma once

#include "base/worker.h"
#include "scene/declaration.h"
#include "state/manifest.h"

struct restored {
	enum restore_outcome {
		RESTORED_ALL,     /* Or there was nothing. */
		RESTORED_SOME,    /* What is damaged, or is refused as with less --memory, was logged. */
		RESTORED_NOTHING, /* Its manifest is damaged, or it is of a later format. */
	} outcome;
	int format;         /* 0 if nothing came back. */
	struct error error; /* Why not all of it did. */
	/* The parts that each canvas came from, where the two are the same or the screen is absent. */
	struct canvas_parts canvases[MAX_SCREENS];
	struct buffer absent_screens; /* The lines for screens that this start does not have. */
};

/*
 * Puts the saved state in the place of the scene's objects, and blocks until it is done. `decoder`
 * is the scene's worker. `scene_file` holds what --scene has painted, or is NULL; if that is not
 * what it painted before, the saved canvas is left out. The caller frees `absent_screens`.
 */
void restore_scene(struct restored *restored, struct scene *scene, struct worker *decoder,
                   int folder, const struct declaration *scene_file);
