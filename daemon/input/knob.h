#pragma once

/* A rotary encoder, which reports its turning on one relative or absolute axis. */

#include <stdbool.h>

struct input_event;
struct libevdev;

/* All zeros is none. */
struct knob {
	unsigned type, code;
	int position, range; /* Of an absolute axis. */
};

/* None for a mouse, a joystick or a sensor, whose axes mean other things. */
struct knob knob_find(const struct libevdev *evdev);

static inline bool knob_exists(const struct knob *knob) {
	return knob->type != 0;
}

/* How many steps the event turns it: above 0 clockwise, and 0 if the event is not its own. */
int knob_take_event(struct knob *knob, const struct input_event *event);
