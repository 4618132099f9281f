#include "touch.h"

#include <stdio.h>

#include "protocol/json_writer.h"
#include "render/hit.h"

/* A touch that strays further than this share of the screen's shorter side is a drag. */
#define TAP_SLOP 0.05

static void send_at(struct touch *touch, enum event_kind kind, struct point at,
                    const struct node *node) {
	struct event_line line = server_open_event(touch->server, kind);
	json_put_number(&line.json, "x", floor(at.x));
	json_put_number(&line.json, "y", floor(at.y));
	if (node) {
		json_put_string(&line.json, "id", node->id);
	}
	scene_put_screen(&line.json, touch->server->host->scene, touch->view);
	server_send_event(touch->server, &line);
}

static const struct display_info *display_of(const struct touch *touch) {
	struct host *host = touch->server->host;
	return host->interface->display_info(host, touch->view->index);
}

static void wake(struct touch *touch, struct point at) {
	struct host *host = touch->server->host;
	if (display_of(touch)->brightness == 0) {
		host->interface->set_brightness(host, touch->view->index, 1);
	}
	host->interface->set_power(host, touch->view->index, true);
	touch->phase = TOUCH_WAKING;
	send_at(touch, EVENT_WAKE, at, NULL);
}

static void press(struct touch *touch, struct point at, const struct node *node) {
	touch->phase = TOUCH_DOWN;
	touch->start = at;
	touch->wandered = false;
	snprintf(touch->control, sizeof touch->control, "%s",
	         node && node->type->input ? node->id : "");
}

/* A touch that came down on a control is that control's. Any other is a tap if it stays still. */
static struct node_reaction react(const struct touch *touch, enum node_touch_kind kind,
                                  const struct node *under) {
	if (!*touch->control) {
		bool on_control = under && under->type->input;
		return (struct node_reaction){.tapped =
		                                  kind == NODE_TOUCH_UP && !touch->wandered && !on_control};
	}
	const struct node *control = tree_find(touch->view->tree, touch->control);
	return control && control->type->input
	           ? control->type->input(&(struct node_touch){kind, control == under})
	           : (struct node_reaction){0};
}

static void follow(struct touch *touch, const struct input_action *event, struct point at) {
	static const struct {
		enum event_kind event;
		enum node_touch_kind touch;
	} kinds[] = {
		[INPUT_DOWN] = {EVENT_DOWN, NODE_TOUCH_DOWN},
		[INPUT_MOVE] = {EVENT_MOVE, NODE_TOUCH_MOVE},
		[INPUT_UP] = {EVENT_UP, NODE_TOUCH_UP},
	};
	struct view *view = touch->view;
	const struct node *node = view_node_at(view, (int)floor(at.x), (int)floor(at.y));
	if (event->kind == INPUT_DOWN) {
		press(touch, at, node);
	}
	double slop = fmax(MIN(view->screen.x1, view->screen.y1) * TAP_SLOP, 8);
	touch->wandered |= hypot(at.x - touch->start.x, at.y - touch->start.y) > slop;
	struct node_reaction reaction = react(touch, kinds[event->kind].touch, node);
	send_at(touch, kinds[event->kind].event, at, node);
	if (reaction.tapped) {
		send_at(touch, EVENT_TAP, at, node);
	}
	view_press(view, reaction.pressed ? tree_find(view->tree, touch->control) : NULL);
	struct host *host = touch->server->host;
	host->interface->scene_changed(host);
}

/* Subscribers that saw it come down are owed its end, but it taps nothing. */
static void cancel(struct touch *touch, struct point at) {
	struct host *host = touch->server->host;
	if (touch->phase == TOUCH_DOWN) {
		send_at(touch, EVENT_UP, at, NULL);
		view_press(touch->view, NULL);
		host->interface->scene_changed(host);
	}
}

void touch_handle(struct touch *touch, const struct input_action *event) {
	struct point at = {event->x, event->y};
	if (event->finger > 0) {
		return;
	}
	if (event->kind == INPUT_KEY) {
		struct event_line line = server_open_event(touch->server, EVENT_KEY);
		json_put_string(&line.json, "key", event->key);
		server_send_event(touch->server, &line);
	} else if (event->kind == INPUT_CANCEL) {
		cancel(touch, at);
	} else if (event->kind == INPUT_DOWN && display_is_dark(display_of(touch))) {
		wake(touch, at);
	} else if (event->kind == INPUT_DOWN || touch->phase == TOUCH_DOWN) {
		follow(touch, event, at);
	}
	if (event->kind == INPUT_UP || event->kind == INPUT_CANCEL) {
		touch->phase = TOUCH_UP;
	}
}
