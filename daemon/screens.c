#include "screens.h"

#include "base/log.h"
#include "protocol/json_writer.h"

static void send_display_event(struct screen *screen) {
	const struct display_info *info = display_info(screen->display);
	struct touch_screen *source = &screen->all->interaction.screens[screen->frames.view->index];
	struct buffer members = touch_screen_open_event(source);
	json_put_number(&members, "width", info->width);
	json_put_number(&members, "height", info->height);
	json_put_boolean(&members, "connected", info->connected);
	json_put_boolean(&members, "power", info->power);
	touch_screen_send_event(source, EVENT_DISPLAY, &members);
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

static void handle_refreshed(struct frames *frames, bool lit) {
	sight_announce(CONTAINER_OF(frames, struct screen, frames)->all, frames->view->index, lit);
}

static void handle_begun(struct frames *frames) {
	sight_announce_frame(CONTAINER_OF(frames, struct screen, frames)->all->server, frames->view);
}

static const struct frames_listener frames_listener = {handle_refreshed, handle_begun};

static void handle_input(void *data, const struct input_action *action) {
	struct screens *screens = data;
	interaction_handle_input(&screens->interaction, action);
}

static void send_event(void *data, enum event_kind kind, const struct buffer *members) {
	server_send_event(((struct screens *)data)->server, kind, members);
}

static void send_answer(void *data, const void *client, const struct buffer *members) {
	server_send_answer(((struct screens *)data)->server, client, members);
}

static void apply_settings(void *data) {
	struct screens *screens = data;
	for (struct screen *screen = screens->each; screen < screens->each + screens->count; screen++) {
		const struct display_settings *settings = &screen->frames.view->settings;
		if (!isnan(settings->brightness)) {
			display_set_brightness(screen->display, settings->brightness);
		}
		display_set_power(screen->display, settings->power && !settings->idled);
	}
}

static void report_change(void *data) {
	struct host *host = ((struct screens *)data)->server->host;
	host->interface->scene_changed(host);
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
	*screen = (struct screen){screens};
	if (!(screen->display = display_create(&screens->seat, view->index, &listener, screen))) {
		return false;
	}
	screens->count++;
	if (!frames_init(&screen->frames, server->loop, server->scheduler, server->host,
	                 screen->display, view, &screens->painters) ||
	    !(display_is_virtual(&options->screens[view->index]) ||
	      add_to_input(screens, view->index, options->keys))) {
		log_error("no memory or file descriptors for the screen");
		return false;
	}
	screen->frames.listener = &frames_listener;
	frames_display_changed(&screen->frames);
	return !screen->frames.display_changed;
}

bool screens_init(struct screens *screens, struct server *server, const struct options *options) {
	static const struct interaction_listener listener = {send_event, send_answer, apply_settings,
	                                                     report_change};
	struct host *host = server->host;
	screens->server = server;
	painters_init(&screens->painters, options->threads);
	seat_init(&screens->seat, server->loop, options->screens, options->screen_count);
	if (!interaction_init(&screens->interaction, host->scene, host->clock, server->scheduler,
	                      &listener, screens)) {
		log_error("no memory for input");
		return false;
	}
	scene_for_each_view(view, server->host->scene) {
		if (!add_screen(screens, view, options)) {
			return false;
		}
	}
	return !screens->seat.lacks_vt;
}

void screens_start(struct screens *screens) {
	/* Saved settings must reach each display before it lights. */
	apply_settings(screens);
	task_wake(&screens->interaction.task);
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
	interaction_finish(&screens->interaction);
	painters_finish(&screens->painters);
	seat_finish(&screens->seat);
}

void screens_plan(struct screens *screens) {
	for (int i = 0; i < screens->count; i++) {
		frames_plan(&screens->each[i].frames);
	}
}

void screens_announce_pages(struct screens *screens) {
	for (struct screen *screen = screens->each; screen < screens->each + screens->count; screen++) {
		screen->sight.is_known = false;
		frames_refresh_soon(&screen->frames);
	}
}
