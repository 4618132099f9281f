#include "output/hotplug.h"

#include <errno.h>
#include <event2/event.h>
#include <libudev.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

struct source {
	struct hotplug *hotplug;
	struct udev_monitor *monitor;
	struct event *event;
};

struct hotplug {
	struct udev *udev;
	struct source kernel, udevd;
	void (*notify)(void *data);
	void *data;
};

static void handle_events(evutil_socket_t fd, short what, void *data) {
	struct source *source = data;
	bool heard = false;
	for (struct udev_device *device; (device = udev_monitor_receive_device(source->monitor));) {
		udev_device_unref(device);
		heard = true;
	}
	/* After an overflow, any of the lost events may have been ours. */
	if (heard || errno == ENOBUFS) {
		source->hotplug->notify(source->hotplug->data);
	}
}

static bool source_init(struct source *source, struct hotplug *hotplug, struct event_base *loop,
                        const char *name, const char *const *subsystems) {
	*source = (struct source){hotplug, udev_monitor_new_from_netlink(hotplug->udev, name)};
	if (!source->monitor) {
		return false;
	}
	for (; *subsystems; subsystems++) {
		udev_monitor_filter_add_match_subsystem_devtype(source->monitor, *subsystems, NULL);
	}
	return udev_monitor_enable_receiving(source->monitor) >= 0 &&
	       (source->event = event_new(loop, udev_monitor_get_fd(source->monitor),
	                                  EV_READ | EV_PERSIST, handle_events, source)) &&
	       event_add(source->event, NULL) == 0;
}

static void source_finish(struct source *source) {
	if (source->event) {
		event_free(source->event);
	}
	udev_monitor_unref(source->monitor);
}

struct hotplug *hotplug_create(struct event_base *loop, const char *const *subsystems,
                               void (*notify)(void *data), void *data) {
	struct hotplug *hotplug = malloc(sizeof *hotplug);
	if (hotplug) {
		*hotplug = (struct hotplug){udev_new(), .notify = notify, .data = data};
	}
	if (!hotplug || !hotplug->udev ||
	    !source_init(&hotplug->kernel, hotplug, loop, "kernel", subsystems) ||
	    !source_init(&hotplug->udevd, hotplug, loop, "udev", subsystems)) {
		log_warning("cannot listen for %s devices being plugged in: %s", *subsystems,
		            strerror(errno));
		hotplug_destroy(hotplug);
		return NULL;
	}
	return hotplug;
}

void hotplug_destroy(struct hotplug *hotplug) {
	if (hotplug) {
		source_finish(&hotplug->kernel);
		source_finish(&hotplug->udevd);
		udev_unref(hotplug->udev);
		free(hotplug);
	}
}
