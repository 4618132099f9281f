#include "input/route.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool is_chosen(const struct touch_origin *origin, const char *choice) {
	struct stat status;
	return choice && (strcasecmp(choice, origin->name) == 0 ||
	                  (stat(choice, &status) == 0 && S_ISCHR(status.st_mode) &&
	                   status.st_rdev == origin->number));
}

/*
 * A panel on SPI and its touch chip are two devices of one controller, as in
 * spi_master/spi0/spi0.1. False unless the touch device's controller has a display.
 */
static bool find_panels_controller(const struct touch_origin *origin,
                                   char controller[SYSFS_PATH_BYTES]) {
	static const char marker[] = "/spi_master/";
	const char *at = strstr(origin->hardware, marker);
	if (!at) {
		return false;
	}
	at += strlen(marker);
	int length = (int)(at + strcspn(at, "/") - origin->hardware);
	char devices[SYSFS_PATH_BYTES];
	snprintf(devices, sizeof devices, "%.*s/spi*", length, origin->hardware);
	snprintf(controller, SYSFS_PATH_BYTES, "%.*s", length, origin->hardware);
	return port_exists_on(devices);
}

int route_find_owner(const struct touch_origin *origin, const struct touch_screen *screens,
                     int count) {
	for (int i = 0; i < count; i++) {
		if (is_chosen(origin, screens[i].choice)) {
			return i;
		}
	}
	if (origin->ignored) {
		return ROUTE_NOWHERE;
	}
	char controller[SYSFS_PATH_BYTES];
	if (!*origin->output && !find_panels_controller(origin, controller)) {
		return ROUTE_UNTIED;
	}
	for (int i = 0; i < count; i++) {
		const struct port *port = screens[i].port;
		if (!screens[i].choice && (*origin->output ? port_has_name(port, origin->output)
		                                           : sysfs_is_within(port->device, controller))) {
			return i;
		}
	}
	return ROUTE_NOWHERE;
}

/* An untied device goes to the first screen that has none, and by preference to one of its kind. */
int route_touch(const struct touch_origin *origin, const struct touch_screen *screens, int count) {
	int owner = route_find_owner(origin, screens, count);
	if (owner != ROUTE_UNTIED) {
		return owner;
	}
	int first = ROUTE_NOWHERE;
	for (int i = 0; i < count; i++) {
		if (screens[i].choice || screens[i].has_own_device) {
			continue;
		}
		if (screens[i].port->built_in == origin->built_in) {
			return i;
		}
		first = first < 0 ? i : first;
	}
	return first;
}
