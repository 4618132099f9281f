#include "output/port.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

bool port_has_name(const struct port *port, const char *name) {
	char connector[SYSFS_PATH_BYTES];
	snprintf(connector, sizeof connector, "drm/card*/card*-%s", name);
	return strcasecmp(port->name, name) == 0 ||
	       (port->is_framebuffer && sysfs_has(port->device, connector));
}

bool port_equal(const struct port *a, const struct port *b) {
	return strcmp(a->name, b->name) == 0 && strcmp(a->device, b->device) == 0;
}

bool port_exists_on(const char *device) {
	return sysfs_has(device, "drm") || sysfs_has(device, "graphics");
}
