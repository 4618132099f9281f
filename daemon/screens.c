#include "screens.h"

#include "base/log.h"
#include "protocol/json_writer.h"

static void send_display_event(struct screen *screen) {
	struct server *server = screen->all->server;
	const struct display_info *info = display_info(screen->display);
	struct event_line line = server_open_event(server, EVENT_DISPLAY);
	json_put_number(&line.json, "width", info->width);
	json_put_number(&line.json, "height", info->height);
	json_put_boolean(&line.json, "connected", info->connected);
	json_put_boolean(&line.json, "power", info->power);
	scene_put_screen(&line.json, server->host->scene, screen->frames.view);
	server_send_event(server, &line);
}

static void handle_changed(void *data) {
	struct screen *screen = data;
	frames_display_changed(&screen->frames);
	if (screen->all->input) {
		input_follow_displays(screen->all->input);
	}
	send_display_event(screen);
}

static void handle_presented(void *data) {
	struct screen *screen = data;
	frames_presented(&screen->frames);
}

static void handle_input(void *data, const struct input_action *action) {
	struct screens *screens = data;
	touch_handle(&screens->each[action->screen].touch, action);
}

static bool add_to_input(struct screens *screens, int index, bool keys) {
	if (!screens->input) {
		screens->input = input_create(screens->server->loop, keys, handle_input, screens);
	}
	if (screens->input) {
		input_add_display(screens->input, index, screens->each[index].display);
	}
	return screens->input;
}

static bool add_screen(struct screens *screens, struct view *view, const struct options *options) {
	static const struct display_listener listener = {handle_changed, handle_presented};
	struct server *server = screens->server;
	struct screen *screen = &screens->each[view->index];
	*screen = (struct screen){screens, .touch = {server, view}};
	if (!(screen->display = display_create(&screens->seat, view->index, &listener, screen))) {
		return false;
	}
	screens->count++;
	if (!frames_init(&screen->frames, server->loop, server->scheduler, server->host,
	                 screen->display, view) ||
	    !(display_is_virtual(&options->screens[view->index]) ||
	      add_to_input(screens, view->index, options->keys))) {
		log_error("no memory or file descriptors for the screen");
		return false;
	}
	frames_display_changed(&screen->frames);
	return !screen->frames.display_changed;
}

bool screens_init(struct screens *screens, struct server *server, const struct options *options) {
	screens->server = server;
	seat_init(&screens->seat, server->loop, options->screens, options->screen_count);
	scene_for_each_view(view, server->host->scene) {
		if (!add_screen(screens, view, options)) {
			return false;
		}
	}
	return true;
}

void screens_start(struct screens *screens) {
	for (int i = 0; i < screens->count; i++) {
		display_start(screens->each[i].display);
		frames_display_changed(&screens->each[i].frames);
	}
}

void screens_finish(struct screens *screens, bool keep) {
	if (screens->input) {
		input_destroy(screens->input);
	}
	for (int i = 0; i < screens->count; i++) {
		frames_finish(&screens->each[i].frames);
		display_destroy(screens->each[i].display, keep);
	}
	seat_finish(&screens->seat);
}

void screens_plan(struct screens *screens) {
	for (int i = 0; i < screens->count; i++) {
		frames_plan(&screens->each[i].frames);
	}
}
