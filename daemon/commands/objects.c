/* Commands that make, change and remove objects, and set their theme. */

#include <string.h>

#include "commands/call.h"
#include "model/filter.h"
#include "scene/declaration.h"
#include "scene/update.h"

#define LARGE_RECORD_BYTES (32 << 10)
#define LOOK_AHEAD 64

static bool check_object(struct call *call) {
	if (call->host->direct) {
		return error_set(&call->error, ERROR_UNSUPPORTED, "id",
		                 "there are no objects with --direct, which keeps no copy of the screen; "
		                 "draw without an id");
	}
	return call_check_image(call);
}

/* Whether `later` sets every field that `record` does, so that nothing of `record` would stay. */
static bool overwrites(const struct record *later, const struct record *record) {
	value_for_each(value, &record->head) {
		const struct field *field = &fields[value->field];
		if (field->flags & (FIELD_TRANSIENT | FIELD_LAYOUT) || field->type == TYPE_PARTS ||
		    !record_mentions(later, value->field)) {
			return false;
		}
	}
	return record_op(later) == record_op(record);
}

/* A large object takes long to prepare, so a batch that changes it many times does that once. */
static bool is_superseded(const struct call *call, const struct record *update) {
	const char *id = record_text(call->record, F_ID);
	const struct record *later = call_next(call, call->record);
	const struct node *node = later ? tree_find(&call->scene->tree, id) : NULL;
	if (!node || node->record->head.bytes < LARGE_RECORD_BYTES ||
	    record_op(node->record) != record_op(update)) {
		return false;
	}
	for (int i = 0; i < LOOK_AHEAD && later && record_op(later) == record_op(call->record) &&
	                record_find(later, F_ID);
	     i++) {
		if (strcmp(record_text(later, F_ID), id) == 0) {
			return overwrites(later, call->record);
		}
		later = call_next(call, later);
	}
	return false;
}

static enum progress update(struct call *call, const struct record *record) {
	if (is_superseded(call, record)) {
		return PROGRESS_DONE;
	}
	if (!call_open_image(call)) {
		return PROGRESS_FAILED;
	}
	return scene_update(call->scene, &(struct update){record, call->image, &call->error,
	                                                  &call->warning, call->descriptor});
}

static enum progress run_object(struct call *call) {
	return update(call, call->record);
}

static enum progress run_set(struct call *call) {
	const struct node *node =
		tree_require(&call->scene->tree, record_text(call->record, F_ID), &call->error);
	struct buffer command = budget_buffer(call->host->budget);
	bool valid =
		node && record_from_set(&command, call->record, record_op(node->record), &call->error);
	enum progress progress = valid ? update(call, record_in(&command)) : PROGRESS_FAILED;
	buffer_finish(&command);
	return progress;
}

static bool check_remove(struct call *call) {
	return record_find(call->record, F_ID) || record_find(call->record, F_MATCH) ||
	       record_find(call->record, F_OWNER) ||
	       error_set(&call->error, ERROR_MISSING_FIELD, "id",
	                 "remove needs id, match or owner; match=* removes every object");
}

/* From the end, so that the index has little to move. A group takes its members out of it too. */
static void remove_matching(struct scene *scene, const struct node_filter *filter) {
	struct index_range left = filter_candidates(filter, &scene->tree);
	while (left.end > left.first) {
		struct node *node = scene->tree.by_id.entries[--left.end].item;
		if (!filter_passes(filter, node)) {
			continue;
		}
		bool had_members = !list_empty(&node->children);
		scene_remove(scene, node);
		if (had_members) {
			struct index_range all = filter_candidates(filter, &scene->tree);
			left = (struct index_range){all.first, MIN(left.end, all.end)};
		}
	}
}

static enum progress run_remove(struct call *call) {
	const char *id = record_text(call->record, F_ID);
	struct node_filter filter = filter_from(call->record);
	struct node *named = id ? tree_find(&call->scene->tree, id) : NULL;
	if (named && filter_passes(&(struct node_filter){.owner = filter.owner}, named)) {
		scene_remove(call->scene, named);
	}
	if (filter.glob || !id) {
		remove_matching(call->scene, &filter);
	}
	struct declaration *declaration = filter.owner && !filter.glob && !id
	                                      ? index_find(&call->scene->declarations, filter.owner)
	                                      : NULL;
	if (declaration && !declaration_is_scene_file(declaration)) {
		scene_set_abandoned(call->scene, declaration, false);
		scene_forget_declaration(call->scene, declaration);
	}
	return PROGRESS_DONE;
}

static bool dry_run_theme(struct call *call) {
	return scene_check_theme(call->record, &call->error);
}

static enum progress run_theme(struct call *call) {
	return progress_of(scene_set_theme(call->scene, call->record, &call->error));
}

const struct handler object_handler = {.check = check_object, .run = run_object};
const struct handler set_handler = {.check = check_object, .run = run_set};
const struct handler remove_handler = {.check = check_remove, .run = run_remove};
const struct handler theme_handler = {
	.run = run_theme, .dry_run = dry_run_theme, .depends_on_painting = true};
