#include "commands/call.h"

#include <stdio.h>
#include <string.h>

#include "commands/declare/declare.h"
#include "render/refresh.h"
#include "render/screenshot.h"

/* Beside this much painting, a copy of the canvas costs little. */
#define HEAVY_SCREENFULS 10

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
		[OP_ADVANCE] = &advance_handler,     [OP_ASK] = &overlay_handler,
		[OP_TOAST] = &overlay_handler,       [OP_TAP] = &tap_handler,
		[OP_DECLARE] = &declare_handler,     [OP_PAGE] = &page_handler,
		[OP_SIGHT] = &sight_handler,
	};
	const struct handler *handler = handlers[record_op(record)];
	if (handler) {
		return handler;
	}
	return record_find(record, F_ID) ? &object_handler : &paint_handler;
}

static bool has_name(const struct call *call, const struct view *view, const char *name) {
	char number[12];
	snprintf(number, sizeof number, "%d", view->index + 1);
	return strcmp(name, number) == 0 || port_has_name(&call_display(call, view)->port, name);
}

static bool refuse_screen(struct call *call, const char *name) {
	char list[MAX_SCREENS * (PORT_NAME_BYTES + 8)] = "";
	size_t length = 0;
	scene_for_each_view(view, call->scene) {
		const char *port = call_display(call, view)->port.name;
		length += snprintf(list + length, sizeof list - length, "%s%d%s%s%s", length ? ", " : "",
		                   view->index + 1, *port ? " (" : "", port, *port ? ")" : "");
	}
	return error_set(&call->error, ERROR_NOT_FOUND, "screen", "there is no screen \"%s\", only %s",
	                 name, list);
}

bool call_choose_view(struct call *call) {
	const char *name = record_text(call->record, F_SCREEN);
	scene_for_each_view(view, call->scene) {
		call->view = view;
		if (!name || has_name(call, view, name)) {
			return true;
		}
	}
	return refuse_screen(call, name);
}

void call_release(struct call *call) {
	image_unref(call->image);
	screenshot_destroy(call->screenshot);
	plan_destroy(call->plan);
	call->plan = NULL;
	call->image = NULL;
	call->screenshot = NULL;
	call->begun = false;
	call->needs_scene = true;
	call->screens_painted = 0;
	call->warning.code = ERROR_NONE;
	call->cursor = NULL;
	call->cursor_begun = false;
	call->cursor_position = 0;
}

static int64_t screenful(const struct call *call) {
	int64_t pixels = 0;
	scene_for_each_view(view, call->scene) {
		pixels += box_area(view->screen);
	}
	return pixels;
}

bool call_is_heavy(const struct call *call) {
	return call->work > HEAVY_SCREENFULS * screenful(call);
}

bool call_add_work(struct call *call, int64_t pixels) {
	if (call->work + pixels > LIMIT_SCREENFULS * screenful(call)) {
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

enum progress call_refresh(struct call *call) {
	if (!call->begun) {
		call->begun = true;
		scene_expire(call->scene);
		view_conceal(call->view, true);
		view_advance(call->view, scene_now(call->scene));
	}
	enum progress progress = view_refresh(call->view, call->deadline);
	return progress == PROGRESS_DONE && view_is_decoding(call->view) ? PROGRESS_WAIT : progress;
}
