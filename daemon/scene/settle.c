/* From what commands and time have changed, to drawings, damage and pixels. */

#include "base/clock.h"
#include "scene/scene.h"

/* False if that removed it. */
static bool expire(struct scene *scene, struct object *object) {
	if (object_vanishes(object)) {
		scene_remove(scene, object);
		return false;
	}
	object->stale = true;
	object->expires_at = NEVER;
	scene_invalidate(scene, object);
	scene->listener->stale(scene->listener_data, object->id);
	return true;
}

static double next_rearrangement(const struct scene *scene) {
	return fmin(scene->rearrange_at, scene->pages_turn ? scene->pages.turn_at : NEVER);
}

static void turn_pages_and_tiles(struct scene *scene, double now) {
	scene->needs_layout |= next_rearrangement(scene) <= now;
	if (scene->pages_turn && scene->pages.turn_at <= now) {
		pages_turn(&scene->pages, &scene->objects, now);
	}
}

void scene_advance(struct scene *scene, double now, bool visible) {
	scene->next_expiry = scene->next_motion = NEVER;
	list_for_each(struct object, object, &scene->objects, link) {
		if (object->expires_at <= now && !expire(scene, object)) {
			continue;
		}
		scene->next_expiry = fmin(scene->next_expiry, object->expires_at);
		if (!object->shown || !list_empty(&object->work_link)) {
			continue;
		}
		if (visible && object->redraw_at <= now) {
			scene_invalidate(scene, object);
		} else {
			scene->next_motion = fmin(scene->next_motion, object->redraw_at);
		}
	}
	if (visible) {
		turn_pages_and_tiles(scene, now);
	}
	if (!scene->needs_layout) {
		scene->next_motion = fmin(scene->next_motion, next_rearrangement(scene));
	}
}

void scene_clock_jumped(struct scene *scene) {
	list_for_each(struct object, object, &scene->objects, link) {
		if (record_op(object->record) == OP_CLOCK) {
			scene_invalidate(scene, object);
		}
	}
}

static void redraw(struct scene *scene, struct object *object, double now) {
	list_remove(&object->work_link);
	bool moving = object->redraw_at != NEVER && !box_empty(object->drawing.bounds);
	if (object_redraw(object, &scene->resources, &scene->spare, object == scene->pressed, now,
	                  &scene->damage) == PROGRESS_WAIT) {
		object->redraw_at = moving ? now : NEVER;
		list_append(moving ? &scene->buffering : &scene->decoding, &object->work_link);
	} else if (object->shown) {
		scene->next_motion = fmin(scene->next_motion, object->redraw_at);
	}
}

enum progress scene_settle(struct scene *scene, double deadline) {
	double now = clock_now();
	if (scene->needs_layout) {
		scene_arrange(scene, now);
		scene->next_motion = fmin(scene->next_motion, next_rearrangement(scene));
	}
	while (!list_empty(&scene->dirty)) {
		redraw(scene, CONTAINER_OF(scene->dirty.next, struct object, work_link), now);
		if (clock_now() > deadline && !list_empty(&scene->dirty)) {
			return PROGRESS_MORE;
		}
	}
	return PROGRESS_DONE;
}

struct bands scene_bands(const struct scene *scene, struct box box) {
	return bands_start(box_intersect(box, scene->resources.screen), 2 + scene->screenfuls);
}

struct surface scene_compose(struct scene *scene, struct box band) {
	if (!scene->stack_count && canvas_is_real(&scene->canvas, band) &&
	    box_empty(scene->backdrop.bounds)) {
		return surface_window(&scene->canvas.surface, band);
	}
	struct surface strip = {scene->strips, box_width(band), band};
	canvas_read(&scene->canvas, &strip);
	drawing_paint(&scene->backdrop, &strip);
	uint32_t *spare = scene->strips + (size_t)BAND_MAX_ROWS * scene->resources.screen.x1;
	for (size_t i = 0; i < scene->stack_count; i++) {
		object_paint(scene->stack[i], &strip, spare);
	}
	return strip;
}
