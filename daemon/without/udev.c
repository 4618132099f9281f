/* Without libudev, hotplug events come straight from the kernel, and no device has properties. */

#include <errno.h>
#include <event2/event.h>
#include <linux/netlink.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/log.h"
#include "output/hotplug.h"
#include "output/udev_property.h"

#define KERNEL_GROUP 1
#define MESSAGE_BYTES 4096

struct hotplug {
	int fd;
	struct event *event;
	const char *const *subsystems;
	void (*notify)(void *data);
	void *data;
};

/* A message is a series of strings, most of them NAME=VALUE. This gives "" if it has no such name.
 */
static const char *find_subsystem(const char *message, const char *end) {
	static const char name[] = "SUBSYSTEM=";
	for (; message < end; message += strlen(message) + 1) {
		if (strncmp(message, name, strlen(name)) == 0) {
			return message + strlen(name);
		}
	}
	return "";
}

static void handle_events(evutil_socket_t fd, short what, void *data) {
	struct hotplug *hotplug = data;
	char message[MESSAGE_BYTES + 1];
	bool heard = false;
	for (ssize_t length; (length = recv(fd, message, MESSAGE_BYTES, 0)) >= 0;) {
		message[length] = '\0';
		const char *subsystem = find_subsystem(message, message + length);
		for (const char *const *wanted = hotplug->subsystems; *wanted; wanted++) {
			heard |= strcmp(subsystem, *wanted) == 0;
		}
	}
	/* After an overflow, any of the lost events may have been ours. */
	if (heard || errno == ENOBUFS) {
		hotplug->notify(hotplug->data);
	}
}

static bool start_listening(struct hotplug *hotplug, struct event_base *loop) {
	struct sockaddr_nl address = {.nl_family = AF_NETLINK, .nl_groups = KERNEL_GROUP};
	hotplug->fd =
		socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, NETLINK_KOBJECT_UEVENT);
	return hotplug->fd >= 0 &&
	       bind(hotplug->fd, (struct sockaddr *)&address, sizeof address) == 0 &&
	       (hotplug->event =
	            event_new(loop, hotplug->fd, EV_READ | EV_PERSIST, handle_events, hotplug)) &&
	       event_add(hotplug->event, NULL) == 0;
}

struct hotplug *hotplug_create(struct event_base *loop, const char *const *subsystems,
                               void (*notify)(void *data), void *data) {
	struct hotplug *hotplug = malloc(sizeof *hotplug);
	if (hotplug) {
		*hotplug = (struct hotplug){.subsystems = subsystems, .notify = notify, .data = data};
	}
	if (!hotplug || !start_listening(hotplug, loop)) {
		log_warning("cannot listen for %s devices being plugged in: %s", *subsystems,
		            strerror(errno));
		hotplug_destroy(hotplug);
		return NULL;
	}
	return hotplug;
}

void hotplug_destroy(struct hotplug *hotplug) {
	if (!hotplug) {
		return;
	}
	if (hotplug->event) {
		event_free(hotplug->event);
	}
	if (hotplug->fd >= 0) {
		close(hotplug->fd);
	}
	free(hotplug);
}

bool udev_property_read(dev_t number, const char *name, char *text, size_t bytes) {
	*text = '\0';
	return false;
}
