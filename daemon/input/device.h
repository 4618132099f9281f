#pragma once

#include <sys/types.h>

#include "base/list.h"
#include "raster/geometry.h"

struct event_base;

/* One /dev/input/event*. */
struct input_device {
	struct list link;
	dev_t number;
	ino_t node; /* A later device may get the same number, but never the same inode. */
	struct libevdev *evdev;
	struct event *readable;
	struct input_device_listener *listener;

	bool has_pointer, has_keys;
	int slot; /* Of the finger that is followed, or -1. */
	struct matrix calibration;
};

struct input_device_listener {
	/* The device's state after each report. `at` runs from 0 to 1 across the panel. */
	void (*pointed)(struct input_device *device, bool down, struct point at);
	void (*typed)(struct input_device *device, const char *key);
	/* The listener should destroy it. */
	void (*gone)(struct input_device *device);
};

/* NULL, with errno set, on failure. */
struct input_device *input_device_create(const char *path);
void input_device_destroy(struct input_device *device);

const char *input_device_name(const struct input_device *device);

/* Reads LIBINPUT_CALIBRATION_MATRIX, which udevd may set some time after the device appears. */
void input_device_calibrate(struct input_device *device);

bool input_device_listen(struct input_device *device, struct event_base *loop,
                         struct input_device_listener *listener);
