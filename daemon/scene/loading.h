#pragma once

#include "scene/scene.h"

/* Keeps an image under a name, and has the nodes that use that name drawn again. */
bool scene_load(struct scene *scene, const char *name, struct image *image, struct error *error);
bool scene_unload(struct scene *scene, const char *name, struct error *error);

/* Frees the unloaded images that no node shows any more. */
void scene_sweep_images(struct scene *scene);
