#pragma once

#include "output/sysfs.h"

#define PORT_NAME_BYTES 32

/* Where a display is attached. That tells which backlight and touch screen belong to it. */
struct port {
	char name[PORT_NAME_BYTES];    /* A connector's, as in HDMI-A-1, or a framebuffer's: fb1. */
	char device[SYSFS_PATH_BYTES]; /* Its hardware in sysfs, or "" if that is not known. */
	bool is_framebuffer;
	bool built_in; /* It may be a panel that is wired in, and not a monitor on a cable. */
};

/* Ignores letter case. A framebuffer that a card emulates has the names of its connectors too. */
bool port_has_name(const struct port *port, const char *name);

bool port_equal(const struct port *a, const struct port *b);

/* Whether a device in sysfs, or any that matches a shell pattern, has a card or a framebuffer. */
bool port_exists_on(const char *device);
