#pragma once

#include "input/input.h"
#include "protocol/limits.h"
#include "server/server.h"

/* Gives input its meaning: taps, pressed controls, and waking a dark screen. */
struct touch {
	struct server *server;
	struct view *view;
	enum touch_phase {
		TOUCH_UP,
		TOUCH_DOWN,
		TOUCH_WAKING, /* This touch lit the screen, and does nothing else. */
	} phase;
	struct point start;
	bool wandered;
	char control[LIMIT_NAME_BYTES + 1]; /* The id of the one that it came down on, if any. */
};

/* Takes the actions of its own screen. */
void touch_handle(struct touch *touch, const struct input_action *event);
