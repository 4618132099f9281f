#include "input/knob.h"

#include <libevdev/libevdev.h>
#include <stdlib.h>

#include "protocol/macros.h"

/* No hand turns it further between two reports. */
#define MAX_STEPS 32

/* Returns how many axes of that type it has, and makes `knob` the last of them, if any. */
static int find_axes(const struct libevdev *evdev, unsigned type, struct knob *knob) {
	int count = 0;
	for (int code = 0; code <= libevdev_event_type_get_max(type); code++) {
		bool repeats_wheel =
			type == EV_REL && (code == REL_WHEEL_HI_RES || code == REL_HWHEEL_HI_RES);
		if (libevdev_has_event_code(evdev, type, code) && !repeats_wheel) {
			*knob = (struct knob){type, code};
			count++;
		}
	}
	return count;
}

struct knob knob_find(const struct libevdev *evdev) {
	if (libevdev_has_event_code(evdev, EV_REL, REL_DIAL)) {
		return (struct knob){EV_REL, REL_DIAL};
	}
	struct knob knob = {0};
	int count = find_axes(evdev, EV_REL, &knob);
	count += find_axes(evdev, EV_ABS, &knob);
	/* The absolute axes after the wheel are pedals, hats, and sensors of pressure or light. */
	if (count != 1 || (knob.type == EV_ABS && knob.code > ABS_WHEEL)) {
		return (struct knob){0};
	}
	if (knob.type == EV_ABS) {
		const struct input_absinfo *axis = libevdev_get_abs_info(evdev, knob.code);
		knob.position = axis->value;
		knob.range = (int)CLAMP((long long)axis->maximum - axis->minimum, 0, 1 << 30);
	}
	return knob;
}

int knob_take_event(struct knob *knob, const struct input_event *event) {
	if (!knob_exists(knob) || event->type != knob->type || event->code != knob->code) {
		return 0;
	}
	long long steps = event->value;
	if (knob->type == EV_ABS) {
		steps -= knob->position;
		knob->position = event->value;
		/* It has rolled over. The kernel's driver counts its maximum and its minimum as one place.
		 */
		if (llabs(steps) > MAX(knob->range / 2, 1)) {
			steps = (steps > 0 ? -1 : 1) * MAX(knob->range - llabs(steps), 1);
		}
	}
	return (int)CLAMP(steps, -MAX_STEPS, MAX_STEPS);
}
