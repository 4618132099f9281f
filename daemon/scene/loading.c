#include "scene/loading.h"

#include "model/image_names.h"

bool scene_load(struct scene *scene, const char *name, struct image *image, struct error *error) {
	struct named_images *names = &scene->resources.named_images;
	bool replaces = index_find(&names->by_name, name);
	if (!named_images_put(names, scene->resources.budget, name, image)) {
		return error_no_memory(error);
	}
	scene->revision++;
	if (replaces || names->missed) {
		list_for_each(struct node, node, &scene->tree.image_users, image_link) {
			if (record_names_image(node->record, name)) {
				scene_invalidate(scene, node);
			}
		}
	}
	return true;
}

bool scene_unload(struct scene *scene, const char *name, struct error *error) {
	if (!named_images_unload(&scene->resources.named_images, name, error)) {
		return false;
	}
	scene_sweep_images(scene);
	scene->revision++;
	return true;
}

void scene_sweep_images(struct scene *scene) {
	struct named_images *names = &scene->resources.named_images;
	if (names->unloaded_count) {
		list_for_each(struct node, node, &scene->tree.image_users, image_link) {
			named_images_mark(names, node->record);
		}
		named_images_sweep(names);
	}
}
