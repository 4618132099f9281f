#include "touch.h"

#include <stdio.h>
#include <string.h>

#include "protocol/json_writer.h"
#include "scene/scene.h"

/* A touch that strays further than this share of the screen's shorter side is a drag. */
#define TAP_SLOP 0.05

static void send_at(struct touch *touch, enum event_kind kind, struct point at,
                    const struct object *object) {
	struct event_line line = server_open_event(touch->server, kind);
	json_put_number(&line.json, "x", floor(at.x));
	json_put_number(&line.json, "y", floor(at.y));
	if (object) {
		json_put_string(&line.json, "id", object->id);
	}
	server_send_event(touch->server, &line);
}

static bool is_dark(struct host *host) {
	const struct display_info *display = host->interface->display_info(host);
	return !display->power || display->brightness == 0;
}

static void wake(struct touch *touch, struct point at) {
	struct host *host = touch->server->host;
	if (host->interface->display_info(host)->brightness == 0) {
		host->interface->set_brightness(host, 1);
	}
	host->interface->set_power(host, true);
	touch->phase = TOUCH_WAKING;
	send_at(touch, EVENT_WAKE, at, NULL);
}

static void press(struct touch *touch, struct point at, const struct object *object) {
	*touch = (struct touch){.server = touch->server, .phase = TOUCH_DOWN, .start = at};
	if (object && record_op(object->record) == OP_BUTTON) {
		snprintf(touch->button, sizeof touch->button, "%s", object->id);
	}
}

static void follow(struct touch *touch, const struct input_action *event, struct point at) {
	static const enum event_kind kinds[] = {
		[INPUT_DOWN] = EVENT_DOWN, [INPUT_MOVE] = EVENT_MOVE, [INPUT_UP] = EVENT_UP};
	struct host *host = touch->server->host;
	const struct object *object = scene_object_at(host->scene, (int)floor(at.x), (int)floor(at.y));
	if (event->kind == INPUT_DOWN) {
		press(touch, at, object);
	}
	int side = MIN(host->scene->resources.screen.x1, host->scene->resources.screen.y1);
	touch->wandered |=
		hypot(at.x - touch->start.x, at.y - touch->start.y) > fmax(side * TAP_SLOP, 8);
	bool on_button = object && strcmp(object->id, touch->button) == 0;
	bool on_other_button = object && !on_button && record_op(object->record) == OP_BUTTON;
	send_at(touch, kinds[event->kind], at, object);
	/* A button is tapped by a touch that ends on it, however it wandered. */
	if (event->kind == INPUT_UP &&
	    (*touch->button ? on_button : !touch->wandered && !on_other_button)) {
		send_at(touch, EVENT_TAP, at, object);
	}
	scene_press(host->scene, on_button && event->kind != INPUT_UP ? touch->button : NULL);
	host->interface->scene_changed(host);
}

/* Subscribers that saw it come down are owed its end, but it taps nothing. */
static void cancel(struct touch *touch, struct point at) {
	struct host *host = touch->server->host;
	if (touch->phase == TOUCH_DOWN) {
		send_at(touch, EVENT_UP, at, NULL);
		scene_press(host->scene, NULL);
		host->interface->scene_changed(host);
	}
}

void touch_handle(void *data, const struct input_action *event) {
	struct touch *touch = data;
	struct point at = {event->x, event->y};
	if (event->kind == INPUT_KEY) {
		struct event_line line = server_open_event(touch->server, EVENT_KEY);
		json_put_string(&line.json, "key", event->key);
		server_send_event(touch->server, &line);
	} else if (event->kind == INPUT_CANCEL) {
		cancel(touch, at);
	} else if (event->kind == INPUT_DOWN && is_dark(touch->server->host)) {
		wake(touch, at);
	} else if (event->kind == INPUT_DOWN || touch->phase == TOUCH_DOWN) {
		follow(touch, event, at);
	}
	if (event->kind == INPUT_UP || event->kind == INPUT_CANCEL) {
		touch->phase = TOUCH_UP;
	}
}
