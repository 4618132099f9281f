#pragma once

#include "output/port.h"

/* What tells which display a touch device is fitted to. */
struct touch_origin {
	char name[SYSFS_TEXT_BYTES];
	dev_t number;
	char hardware[SYSFS_PATH_BYTES]; /* Its folder in sysfs. */
	char output[PORT_NAME_BYTES];    /* udev's WL_OUTPUT, or "". */
	bool ignored;                    /* udev's LIBINPUT_IGNORE_DEVICE. */
	bool built_in;                   /* It is wired in, by I2C or SPI. */
};

struct touch_screen {
	const struct port *port;
	const char *choice;  /* From --touch, or NULL. */
	bool has_own_device; /* route_find_owner gives it some device. */
};

enum {
	ROUTE_NOWHERE = -1, /* The device is ignored, or belongs to a display that is not ours. */
	ROUTE_UNTIED = -2,  /* Nothing ties the device to a display. */
};

/* The index of the screen that the device is tied to, or one of the two values above. */
int route_find_owner(const struct touch_origin *origin, const struct touch_screen *screens,
                     int count);

/* The index of the screen that gets the device's touches, or ROUTE_NOWHERE. */
int route_touch(const struct touch_origin *origin, const struct touch_screen *screens, int count);
