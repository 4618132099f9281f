/* Drawing commands without an id, and clear. */

#include "commands/call.h"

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
	int64_t work;
	return painting_dry_run(&call->host->painting, call->record, &work, &call->error) &&
	       call_add_work(call, work);
}

static enum progress begin(struct call *call) {
	if (record_op(call->record) == OP_IMAGE && !call_open_image(call)) {
		return PROGRESS_FAILED;
	}
	int64_t work;
	enum progress progress =
		painting_prepare(&call->host->painting, call->record, call->image, &work, &call->error);
	return progress == PROGRESS_DONE ? progress_of(call_add_work(call, work)) : progress;
}

static enum progress run_paint(struct call *call) {
	enum progress progress = call->begun ? PROGRESS_DONE : begin(call);
	if (progress == PROGRESS_DONE) {
		progress =
			painting_advance(&call->host->painting, call->record, call->deadline, &call->error);
	}
	call->begun = progress == PROGRESS_MORE;
	return progress;
}

const struct handler paint_handler = {
	.check = check_paint, .run = run_paint, .dry_run = dry_run_paint};
