/* The scene's collection of objects. */

#include "protocol/words.h"
#include "scene/scene.h"

struct object *scene_require(const struct scene *scene, const char *id, struct error *error) {
	struct object *object = scene_find(scene, id);
	if (!object) {
		struct suggestion suggestion = {.typed = id};
		for (size_t i = 0; i < MIN(scene->objects_by_id.count, SUGGESTION_MAX_OFFERS); i++) {
			suggestion_offer(&suggestion, scene->objects_by_id.entries[i].name);
		}
		error_set(error, ERROR_NOT_FOUND, "id", "there is no object \"%s\"%s", id,
		          suggestion_text(&suggestion, ""));
	}
	return object;
}

/* Its place in the index is left to the caller. */
static void discard(struct scene *scene, struct object *object) {
	if (object->shown) {
		region_add(&scene->damage, object_bounds(object));
	}
	if (scene->pressed == object) {
		scene->pressed = NULL;
	}
	scene->screenfuls -= object->screenfuls;
	scene->stack_count = 0;
	scene->needs_layout = true;
	scene->membership_revision++;
	object_destroy(object);
}

bool scene_add(struct scene *scene, struct object *object, double now) {
	struct index *index = &scene->objects_by_id;
	struct budget *budget = scene->resources.budget;
	struct object *old = scene_find(scene, object->id);
	if (old) {
		scene_remove(scene, old); /* Which leaves room, so that nothing below can fail. */
	}
	if (!budget_reserve(budget, &scene->stack, &scene->stack_capacity, index->count + 1,
	                    sizeof(struct object *)) ||
	    !index_add(index, budget, object->id, object)) {
		return false;
	}
	list_append(&scene->objects, &object->link);
	object->serial = ++scene->membership_revision;
	object->created_at = now;
	scene->needs_layout = true;
	return true;
}

void scene_remove(struct scene *scene, struct object *object) {
	index_remove(&scene->objects_by_id, object->id);
	discard(scene, object);
}

void scene_remove_all(struct scene *scene) {
	list_for_each(struct object, object, &scene->objects, link) {
		discard(scene, object);
	}
	index_finish(&scene->objects_by_id);
	budget_free(scene->stack);
	scene->stack = NULL;
	scene->stack_capacity = 0;
	scene->screenfuls = 0;
	scene_sweep_images(scene);
}

void scene_invalidate(struct scene *scene, struct object *object) {
	list_remove(&object->work_link);
	list_append(&scene->dirty, &object->work_link);
}

void scene_invalidate_all(struct scene *scene) {
	list_for_each(struct object, object, &scene->objects, link) {
		scene_invalidate(scene, object);
	}
}

const struct object *scene_object_at(const struct scene *scene, int x, int y) {
	const struct object *best = NULL;
	bool best_is_button = false;
	list_for_each(struct object, object, &scene->objects, link) {
		if (!object->shown || !box_has_pixel(object->drawing.bounds, x, y)) {
			continue;
		}
		bool is_button = record_op(object->record) == OP_BUTTON;
		if (!best || (is_button == best_is_button ? object->z >= best->z : is_button)) {
			best = object;
			best_is_button = is_button;
		}
	}
	return best;
}

void scene_press(struct scene *scene, const char *id) {
	struct object *object = id ? scene_find(scene, id) : NULL;
	if (object == scene->pressed) {
		return;
	}
	if (scene->pressed) {
		scene_invalidate(scene, scene->pressed);
	}
	if ((scene->pressed = object)) {
		scene_invalidate(scene, object);
	}
}
