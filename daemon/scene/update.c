/* Commands with an id, which make an object or change it. */

#include "base/clock.h"
#include "nodes/shapes/ops.h"
#include "nodes/widgets/history.h"
#include "scene/scene.h"

/* An update while it is checked. Nothing is changed until all that can fail has been done. */
struct change {
	struct scene *scene;
	const struct record *update;
	struct object *object;       /* NULL when it is new, or takes the place of another op. */
	const struct record *keeper; /* As for named_images_find. */
	double now;
	struct error *error;

	struct buffer merged;
	struct image *image;
	double screenfuls;
	bool still; /* It looks the same at any time, so the shapes in `spare` are the ones to show. */
};

static bool has_history(const struct record *record) {
	return record_op(record) == OP_CHART || record_op(record) == OP_LOG;
}

static bool renews(const struct record *update) {
	return !record_is(update, OP_HAS_VALUE) || record_mentions_any(update, FIELD_RENEWS);
}

/* An image's `data` and `name` each take the other's place. */
static bool merge(struct change *change) {
	const struct object *object = change->object;
	record_merge(&change->merged, object ? object->record : NULL, change->update, FIELD_TRANSIENT);
	if (object && !record_mentions(change->update, F_DATA) &&
	    !record_find(change->update, F_NAME)) {
		change->image = object->image;
	}
	return change->merged.failed ? error_no_memory(change->error)
	                             : record_check_required(record_in(&change->merged), change->error);
}

static bool changes_nothing(const struct change *change) {
	const struct object *object = change->object;
	return object && !has_history(change->update) && object->image == change->image &&
	       value_equal(&object->record->head, &record_in(&change->merged)->head);
}

static enum progress try_drawing(struct change *change) {
	struct scene *scene = change->scene;
	struct draw_context context = {
		.resources = &scene->resources,
		.drawing = &scene->spare,
		.record = record_in(&change->merged),
		.error = change->error,
		.image = change->image,
		.keeper = change->keeper,
	};
	enum progress progress = draw_prepare(&context);
	change->screenfuls = resources_screenfuls(&scene->resources, context.work);
	change->still = context.redraw_in == NEVER && !record_is(change->update, OP_IS_WIDGET);
	return progress;
}

static bool check_limits(const struct change *change) {
	const struct scene *scene = change->scene;
	const struct object *old = scene_find(scene, record_text(change->update, F_ID));
	if (!old && scene->objects_by_id.count >= LIMIT_OBJECTS) {
		return error_set(change->error, ERROR_LIMIT, "id",
		                 "the scene is at the limit of %d objects; remove some first",
		                 LIMIT_OBJECTS);
	}
	double more = change->screenfuls - (old ? old->screenfuls : 0);
	return more <= 0 || scene->screenfuls + more <= LIMIT_SCREENFULS + 1e-6 ||
	       error_set(change->error, ERROR_LIMIT, NULL,
	                 "repainting the objects would be past the limit of %d screenfuls of work",
	                 LIMIT_SCREENFULS);
}

static bool update_history(const struct change *change, struct object *object) {
	return !has_history(change->update) ||
	       history_update(&object->history, change->scene->resources.budget,
	                      record_in(&change->merged), change->update, change->now, change->error);
}

/* The last step that can fail. */
static struct object *obtain_object(const struct change *change) {
	if (change->object) {
		return update_history(change, change->object) ? change->object : NULL;
	}
	struct object *object =
		object_create(&change->scene->resources, record_text(change->update, F_ID));
	if (!object) {
		error_no_memory(change->error);
	} else if (!update_history(change, object) ||
	           !(scene_add(change->scene, object, change->now) || error_no_memory(change->error))) {
		object_destroy(object);
		return NULL;
	}
	return object;
}

static bool moves_in_layout(const struct record *before, const struct record *after) {
	static const enum field_id placing[] = {F_Z, F_VISIBLE, F_PAGE, F_ORDER, F_SPAN};
	for (size_t i = 0; i < ARRAY_LENGTH(placing); i++) {
		if (!value_equal(record_find(before, placing[i]), record_find(after, placing[i]))) {
			return true;
		}
	}
	return record_is(after, OP_IS_WIDGET) && widget_is_tile(before) != widget_is_tile(after);
}

static bool shows_another_image(const struct change *change) {
	const struct object *object = change->object;
	return object->image != change->image ||
	       !value_equal(record_find(object->record, F_NAME),
	                    record_find(record_in(&change->merged), F_NAME));
}

/* What it shows now becomes what it fades from, with the new picture ready above it. */
static void start_fade(struct scene *scene, struct object *object) {
	if (object->shown) {
		region_add(&scene->damage, object_bounds(object));
	}
	struct drawing current = object->drawing;
	object->drawing = object->outgoing;
	object->outgoing = current;
	object_adopt(object, &scene->spare, &scene->damage);
}

/* What must be done while the old record is still there. */
static void leave_old_record(struct change *change, struct object *object) {
	struct scene *scene = change->scene;
	const struct record *merged = record_in(&change->merged);
	scene->needs_layout |= moves_in_layout(object->record, merged);
	if (object->shown && object->z != record_number(merged, F_Z)) {
		region_add(&scene->damage, object_bounds(object));
	}
	if (!value_equal(&object->record->head, &merged->head) || object->image != change->image) {
		easing_update(&object->easing, object->record, change->update, &scene->resources,
		              change->now);
	}
	if (record_number(change->update, F_ANIMATE) > 0 && object->easing.from &&
	    shows_another_image(change)) {
		start_fade(scene, object);
	}
}

static void take_record(struct change *change, struct object *object) {
	struct scene *scene = change->scene;
	if (change->object) {
		leave_old_record(change, object);
	}
	budget_free(object->record);
	object->record = (struct record *)change->merged.data;
	change->merged = budget_buffer(scene->resources.budget);
	if (object->image != change->image) {
		playback_finish(&object->playback);
		image_unref(object->image);
		object->image = image_ref(change->image);
	}
	object->z = record_number(object->record, F_Z);
	scene->screenfuls += change->screenfuls - object->screenfuls;
	object->screenfuls = change->screenfuls;

	if (change->still && !object->easing.from && !object->stale &&
	    box_empty(object->outgoing.bounds)) {
		object_adopt(object, &scene->spare, &scene->damage);
		playback_finish(&object->playback);
		list_remove(&object->work_link);
		object->redraw_at = NEVER;
	} else {
		scene_invalidate(scene, object);
	}
}

static void renew(const struct change *change, struct object *object) {
	struct scene *scene = change->scene;
	if (!change->object || renews(change->update)) {
		object->renewed_at = change->now - record_number(change->update, F_AGE);
		object->restored = false;
	}
	const struct value *ttl = record_find(object->record, F_TTL);
	object->expires_at = ttl ? object->renewed_at + ttl->number : NEVER;
	if (object->stale) {
		scene_invalidate(scene, object);
		object->stale = ttl && (object->restored || object->expires_at <= change->now);
	}
	if (object->stale && !object_vanishes(object)) {
		object->expires_at = NEVER;
	}
	scene->next_expiry = fmin(scene->next_expiry, object->expires_at);
	scene->revision++;
}

static enum progress try_change(struct change *change) {
	if (!merge(change)) {
		return PROGRESS_FAILED;
	}
	struct object *object = change->object;
	if (!changes_nothing(change)) {
		enum progress progress = try_drawing(change);
		if (progress != PROGRESS_DONE) {
			return progress;
		}
		if (!check_limits(change) || !(object = obtain_object(change))) {
			return PROGRESS_FAILED;
		}
		take_record(change, object);
	}
	renew(change, object);
	return PROGRESS_DONE;
}

static enum progress apply(struct change change) {
	change.merged = budget_buffer(change.scene->resources.budget);
	enum progress progress = try_change(&change);
	buffer_finish(&change.merged);
	drawing_reset(&change.scene->spare);
	return progress;
}

enum progress scene_update(struct scene *scene, const struct record *update, struct image *image,
                           double now, struct error *error) {
	struct change change = {
		.scene = scene, .update = update, .now = now, .error = error, .image = image};
	struct object *object = scene_find(scene, record_text(update, F_ID));
	if (object && record_op(object->record) == record_op(update)) {
		change.object = object;
		change.keeper = object->record;
	}
	return apply(change);
}

enum progress scene_revive(struct scene *scene, const struct record *record, struct image *image,
                           double then, double renewed_at, struct error *error) {
	enum progress progress = apply((struct change){.scene = scene,
	                                               .update = record,
	                                               .keeper = record,
	                                               .now = then,
	                                               .error = error,
	                                               .image = image});
	if (progress != PROGRESS_DONE) {
		return progress;
	}
	struct object *object = scene_find(scene, record_text(record, F_ID));
	object->renewed_at = renewed_at;
	object->restored = true;
	if (record_find(record, F_TTL)) {
		object->stale = true;
		object->expires_at = NEVER;
		scene_invalidate(scene, object);
	}
	return PROGRESS_DONE;
}
