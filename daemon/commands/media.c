/* load, unload and measure. */

#include "commands/call.h"
#include "nodes/shapes/text.h"
#include "protocol/json_writer.h"
#include "scene/loading.h"

static bool check_load(struct call *call) {
	static const enum field_id raw[] = {F_RAW_FORMAT, F_RAW_W, F_RAW_H};
	if (!record_find(call->record, F_DATA) && !record_find(call->record, F_SOURCE)) {
		return error_set(&call->error, ERROR_MISSING_FIELD, "data", "load needs data");
	}
	const char *missing = NULL;
	bool any = false;
	for (size_t i = ARRAY_LENGTH(raw); i-- > 0;) {
		if (record_find(call->record, raw[i])) {
			any = true;
		} else {
			missing = fields[raw[i]].name;
		}
	}
	return !any || !missing ||
	       error_set(&call->error, ERROR_MISSING_FIELD, missing,
	                 "load needs %s too: raw pixels have format, w and h, and a file has none",
	                 missing);
}

static bool open_pixels(struct call *call) {
	const struct record *record = call->record;
	const struct value *data = record_get(record, F_DATA);
	if (!call->image) {
		call->image = image_from_pixels(
			call->scene->resources.images, record_keyword(record, F_RAW_FORMAT),
			(int)record_number(record, F_RAW_W), (int)record_number(record, F_RAW_H),
			value_text(data), data->length, &call->error);
	}
	return call->image;
}

/* One clear pixel stands in for a picture that its source has yet to send. */
static bool open_blank(struct call *call) {
	static const uint8_t clear[4];
	if (!call->image) {
		call->image = image_from_pixels(call->scene->resources.images, IMAGE_RGBA, 1, 1, clear,
		                                sizeof clear, &call->error);
	}
	return call->image;
}

enum progress call_open_load(struct call *call) {
	bool opened = !record_find(call->record, F_DATA)        ? open_blank(call)
	              : record_find(call->record, F_RAW_FORMAT) ? open_pixels(call)
	                                                        : call_open_image(call);
	if (!opened) {
		return PROGRESS_FAILED;
	}
	enum image_status status = image_verify(call->image, &call->error);
	if (status != IMAGE_READY) {
		return status == IMAGE_PENDING ? PROGRESS_WAIT : PROGRESS_FAILED;
	}
	return PROGRESS_DONE;
}

static enum progress run_load(struct call *call) {
	scene_sweep_images(call->scene);
	enum progress progress = call_open_load(call);
	if (progress != PROGRESS_DONE) {
		return progress;
	}
	return progress_of(
		scene_load(call->scene, record_text(call->record, F_NAME), call->image, &call->error));
}

static enum progress run_unload(struct call *call) {
	return progress_of(scene_unload(call->scene, record_text(call->record, F_NAME), &call->error));
}

static enum progress run_measure(struct call *call) {
	struct draw_context context =
		view_context(call->view, &call->view->spare, NULL, call->record, &call->error);
	const struct text_layout *layout = text_shape_layout(&context);
	if (!layout) {
		return PROGRESS_FAILED;
	}
	json_put_number(call->results, "w", ceil(layout->bounds.w));
	json_put_number(call->results, "h", ceil(layout->bounds.h));
	json_put_number(call->results, "lines", layout->lines);
	json_put_number(call->results, "size", layout->size);
	text_layout_unref(layout);
	return PROGRESS_DONE;
}

const struct handler load_handler = {
	.check = check_load, .run = run_load, .depends_on_painting = true};
const struct handler unload_handler = {.run = run_unload, .depends_on_painting = true};
const struct handler measure_handler = {.run = run_measure};
