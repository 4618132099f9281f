#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "input/knob.h"
#include "input/route.h"
#include "protocol/list.h"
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
	struct knob knob; /* Its steps are the keys "left" and "right". */
	struct matrix calibration;
	uint64_t slots_down; /* A bit for each. A device with no slots has slot 0 alone. */
};

struct input_device_listener {
	/* `at` runs from 0 to 1 on the panel. A finger that stays down is in every report. */
	void (*came_down)(struct input_device *device, int slot, struct point at);
	void (*moved)(struct input_device *device, int slot, struct point at);
	void (*lifted)(struct input_device *device, int slot);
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
