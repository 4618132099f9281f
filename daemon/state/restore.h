#pragma once

#include "base/worker.h"
#include "scene/baseline.h"
#include "scene/scene.h"
#include "state/manifest.h"

enum restore_outcome {
	RESTORED_ALL,     /* Or there was nothing. */
	RESTORED_SOME,    /* What this daemon would not take, as with less --memory, was logged. */
	RESTORED_NOTHING, /* It is damaged, or of a later format. The error says how. */
};

/*
 * Lays the saved state over the scene, and blocks until it is done; `decoder` is the scene's
 * worker. `baseline` is what --scene has said, or NULL. `canvases` become the parts that each
 * canvas came from, where the two are the same.
 */
enum restore_outcome restore_scene(struct scene *scene, struct worker *decoder, int folder,
                                   struct baseline *baseline,
                                   struct canvas_parts canvases[MAX_SCREENS], struct error *error);
