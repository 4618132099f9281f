/* Commands that make, change and remove objects, and choose how they are shown. */

#include <fnmatch.h>

#include "base/clock.h"
#include "commands/call.h"
#include "scene/scene.h"

static bool check_object(struct call *call) {
	if (call->host->direct) {
		return error_set(&call->error, ERROR_UNSUPPORTED, "id",
		                 "there are no objects with --direct, which keeps no copy of the screen; "
		                 "draw without an id");
	}
	return call_check_image(call);
}

static enum progress update(struct call *call, const struct record *record) {
	if (!call_open_image(call)) {
		return PROGRESS_FAILED;
	}
	return scene_update(call->scene, record, call->image, clock_now(), &call->error);
}

static enum progress run_object(struct call *call) {
	return update(call, call->record);
}

static enum progress run_set(struct call *call) {
	const struct object *object =
		scene_require(call->scene, record_text(call->record, F_ID), &call->error);
	struct buffer command = budget_buffer(call->host->budget);
	bool valid =
		object && record_from_set(&command, call->record, record_op(object->record), &call->error);
	enum progress progress = valid ? update(call, record_in(&command)) : PROGRESS_FAILED;
	buffer_finish(&command);
	return progress;
}

static bool check_remove(struct call *call) {
	return record_find(call->record, F_ID) || record_find(call->record, F_MATCH) ||
	       error_set(&call->error, ERROR_MISSING_FIELD, "id",
	                 "remove needs id or match; match=* removes every object");
}

static enum progress run_remove(struct call *call) {
	struct scene *scene = call->scene;
	const char *id = record_text(call->record, F_ID), *glob = record_text(call->record, F_MATCH);
	struct object *named = id ? scene_find(scene, id) : NULL;
	if (named) {
		scene_remove(scene, named);
	}
	/* From the end, so that the index has little to move up. */
	for (size_t i = glob ? scene->objects_by_id.count : 0; i-- > 0;) {
		struct object *object = scene->objects_by_id.entries[i].item;
		if (fnmatch(glob, object->id, 0) == 0) {
			scene_remove(scene, object);
		}
	}
	return PROGRESS_DONE;
}

static bool check_show(struct call *call) {
	return record_mentions(call->record, F_PAGE) || record_mentions(call->record, F_CYCLE) ||
	       error_set(&call->error, ERROR_MISSING_FIELD, "page", "show needs page or cycle");
}

static enum progress run_show(struct call *call) {
	scene_show(call->scene, call->record, clock_now());
	return PROGRESS_DONE;
}

static enum progress run_theme(struct call *call) {
	return progress_of(scene_set_theme(call->scene, call->record, &call->error));
}

const struct handler object_handler = {.check = check_object, .run = run_object};
const struct handler set_handler = {.check = check_object, .run = run_set};
const struct handler remove_handler = {.check = check_remove, .run = run_remove};
const struct handler show_handler = {.check = check_show, .run = run_show};
const struct handler theme_handler = {.run = run_theme};
