#include "commands/call.h"

#include "base/clock.h"
#include "render/screenshot.h"

const struct handler *handler_for(const struct record *record) {
	static const struct handler *const handlers[OP_COUNT] = {
		[OP_LOAD] = &load_handler,           [OP_UNLOAD] = &unload_handler,
		[OP_MEASURE] = &measure_handler,     [OP_SET] = &set_handler,
		[OP_REMOVE] = &remove_handler,       [OP_SHOW] = &show_handler,
		[OP_THEME] = &theme_handler,         [OP_GET] = &get_handler,
		[OP_LIST] = &list_handler,           [OP_DUMP] = &dump_handler,
		[OP_READ] = &read_handler,           [OP_SCREENSHOT] = &screenshot_handler,
		[OP_INFO] = &info_handler,           [OP_PING] = &ping_handler,
		[OP_SYNC] = &sync_handler,           [OP_QUIET] = &quiet_handler,
		[OP_SUBSCRIBE] = &subscribe_handler, [OP_DISPLAY] = &display_handler,
		[OP_SAVE] = &save_handler,           [OP_QUIT] = &quit_handler,
	};
	const struct handler *handler = handlers[record_op(record)];
	if (handler) {
		return handler;
	}
	return record_find(record, F_ID) ? &object_handler : &paint_handler;
}

void call_release(struct call *call) {
	image_unref(call->image);
	screenshot_destroy(call->screenshot);
	call->image = NULL;
	call->screenshot = NULL;
	call->begun = false;
	call->cursor = NULL;
}

bool call_add_work(struct call *call, int64_t pixels) {
	if (call->work + pixels > LIMIT_SCREENFULS * box_area(call->scene->resources.screen)) {
		return error_set(&call->error, ERROR_LIMIT, NULL,
		                 "the line is past the limit of %d screenfuls of work; send it as several",
		                 LIMIT_SCREENFULS);
	}
	call->work += pixels;
	return true;
}

bool call_check_image(struct call *call) {
	return !record_find(call->record, F_DATA) || !record_find(call->record, F_NAME) ||
	       error_set(&call->error, ERROR_BAD_VALUE, "name",
	                 "an image has data or a name, not both; load gives data a name");
}

bool call_open_image(struct call *call) {
	const struct value *data = record_find(call->record, F_DATA);
	if (data && !call->image) {
		call->image = image_from_file(call->scene->resources.images, value_text(data), data->length,
		                              &call->error);
	}
	return !data || call->image;
}

enum progress call_settle(struct call *call) {
	struct scene *scene = call->scene;
	double now = clock_now();
	if (!call->begun && now >= fmin(scene->next_expiry, scene->next_motion)) {
		scene_advance(scene, now, true);
	}
	call->begun = true;
	enum progress progress = scene_settle(scene, call->deadline);
	return progress == PROGRESS_DONE && scene_is_decoding(scene) ? PROGRESS_WAIT : progress;
}
