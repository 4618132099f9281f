#pragma once

#include "base/worker.h"
#include "scene/scene.h"
#include "state/folder.h"

enum restore_outcome {
	RESTORED_ALL,     /* Or there was nothing. */
	RESTORED_SOME,    /* What this daemon would not take, as with less --memory, was logged. */
	RESTORED_NOTHING, /* It is damaged, or of a later format. The error says how. */
};

/*
 * Lays the saved state over the scene, and blocks until it is done; `decoder` is the scene's
 * worker. `canvas` becomes the part that the canvas came from, if the two are the same.
 */
enum restore_outcome restore_scene(struct scene *scene, struct worker *decoder, int folder,
                                   struct part *canvas, struct error *error);
