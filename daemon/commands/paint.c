/* Drawing commands without an id, and clear. */

#include "commands/call.h"
#include "scene/declaration.h"

static bool check_paint(struct call *call) {
	const struct record *record = call->record;
	value_for_each(value, &record->head) {
		if (fields[value->field].flags & FIELD_NEEDS_ID && value->kind != VALUE_DEFAULT) {
			return error_set(&call->error, ERROR_MISSING_FIELD, "id",
			                 "%s needs an id: without one, %s paints the canvas and is forgotten",
			                 fields[value->field].name, ops[record_op(record)].name);
		}
	}
	if (record_op(record) != OP_IMAGE) {
		return true;
	}
	return record_find(record, F_DATA) || record_find(record, F_NAME)
	           ? call_check_image(call)
	           : error_set(&call->error, ERROR_MISSING_FIELD, "data", "image needs data or name");
}

static bool dry_run_paint(struct call *call) {
	for (int i = 0; i < call->scene->view_count; i++) {
		int64_t work;
		if (!painting_dry_run(&call->host->paintings[i], call->record, &work, &call->error) ||
		    !call_add_work(call, work)) {
			return false;
		}
	}
	return true;
}

/* It is prepared for every screen before any is painted, so that a fault leaves them all alike. */
static enum progress begin(struct call *call) {
	if (record_op(call->record) == OP_IMAGE && !call_open_image(call)) {
		return PROGRESS_FAILED;
	}
	int64_t total = 0;
	for (int i = call->screens_painted; i < call->scene->view_count; i++) {
		int64_t work;
		enum progress progress = painting_prepare(&call->host->paintings[i], call->record,
		                                          call->image, &work, &call->error);
		if (progress != PROGRESS_DONE) {
			return progress;
		}
		total += work;
	}
	return progress_of(call_add_work(call, total));
}

static enum progress paint(struct call *call) {
	enum progress progress = call->begun ? PROGRESS_DONE : begin(call);
	if (progress == PROGRESS_DONE && call->draft == DRAFT_ALLOWED && call_is_heavy(call)) {
		call->draft = DRAFT_WANTED;
		return PROGRESS_MORE;
	}
	while (progress == PROGRESS_DONE && call->screens_painted < call->scene->view_count) {
		progress = painting_advance(&call->host->paintings[call->screens_painted], call->record,
		                            call->deadline, &call->error);
		call->screens_painted += progress == PROGRESS_DONE;
	}
	call->begun = progress == PROGRESS_MORE;
	return progress;
}

static enum progress run_paint(struct call *call) {
	enum progress progress = call->draft == DRAFT_PAINTED ? PROGRESS_DONE : paint(call);
	if (progress == PROGRESS_DONE && record_op(call->record) == OP_CLEAR &&
	    call->draft != DRAFT_PAINTING) {
		scene_remove_all(call->scene);
		scene_forget_declared_objects(call->scene);
	}
	return progress;
}

const struct handler paint_handler = {
	.check = check_paint, .run = run_paint, .dry_run = dry_run_paint};
