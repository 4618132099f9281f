#pragma once

#include <sys/types.h>

#include "base/list.h"
#include "input/route.h"
#include "raster/geometry.h"

struct event_base;

/* One /dev/input/event*. */
struct input_device {
	struct list link;
	struct touch_origin origin;
	ino_t node; /* A later device may get the same number, but never the same inode. */
	struct libevdev *evdev;
	struct event *readable;
	struct input_device_listener *listener;

	bool has_pointer, has_keys;
	int slot; /* Of the finger that is followed, or -1. */
	struct matrix calibration;
	bool is_down;
};

struct input_device_listener {
	/* After each report. `is_down` is still the old state, and `at` runs from 0 to 1 on the panel. */
	void (*pointed)(struct input_device *device, bool down, struct point at);
	void (*typed)(struct input_device *device, const char *key);
	/* The listener should destroy it. */
	void (*gone)(struct input_device *device);
};

/* NULL, with errno set, on failure. */
struct input_device *input_device_create(const char *path);
void input_device_destroy(struct input_device *device);

/* Reads udev's properties again. udevd may set them some time after the device appears. */
void input_device_read_properties(struct input_device *device);

bool input_device_listen(struct input_device *device, struct event_base *loop,
                         struct input_device_listener *listener);
