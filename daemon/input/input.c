#include "input/input.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/log.h"
#include "input/device.h"
#include "output/display.h"
#include "output/hotplug.h"
#include "output/rotation.h"
#include "protocol/utf8.h"

#define INPUT_DEVICES "/dev/input/event*"

struct input {
	struct event_base *loop;
	const struct display *display;
	bool keys;
	void (*handle)(void *data, const struct input_action *event);
	void *data;

	struct hotplug *hotplug;
	struct list devices;
	struct input_device_listener listener;

	const struct input_device *pressed; /* The one whose touch is followed. */
	bool delivering;                    /* Its INPUT_DOWN was delivered, and no end yet. */
	struct point at;
};

static struct input *input_of(const struct input_device *device) {
	return CONTAINER_OF(device->listener, struct input, listener);
}

/* While there is no display, the console or a desktop has the user's attention. */
static bool is_for_us(const struct input *input) {
	const struct display_info *info = display_info(input->display);
	return info->active && info->connected;
}

static void deliver(struct input *input, enum input_kind kind) {
	input->delivering = kind == INPUT_DOWN || kind == INPUT_MOVE;
	input->handle(input->data, &(struct input_action){kind, input->at.x, input->at.y});
}

/* The middle of the pixel under it. */
static struct point locate(const struct input *input, struct point on_panel) {
	const struct display_info *info = display_info(input->display);
	struct point share = rotation_to_screen(info->rotation, 1, 1, on_panel);
	return (struct point){fmin(fmax(floor(share.x * info->width), 0), info->width - 1) + 0.5,
	                      fmin(fmax(floor(share.y * info->height), 0), info->height - 1) + 0.5};
}

static void handle_pointed(struct input_device *device, bool down, struct point on_panel) {
	struct input *input = input_of(device);
	if (input->pressed ? input->pressed != device : !down) {
		return;
	}
	bool begins = !input->pressed;
	input->pressed = down ? device : NULL;
	/* Resistive panels report a wild position as the finger leaves. */
	struct point at = down ? locate(input, on_panel) : input->at;
	bool moved = at.x != input->at.x || at.y != input->at.y;
	input->at = at;
	if (!is_for_us(input)) {
		if (input->delivering) {
			deliver(input, INPUT_CANCEL);
		}
	} else if (begins) {
		deliver(input, INPUT_DOWN);
	} else if (input->delivering && (moved || !down)) {
		deliver(input, down ? INPUT_MOVE : INPUT_UP);
	}
}

static void handle_typed(struct input_device *device, const char *key) {
	struct input *input = input_of(device);
	if (input->keys && is_for_us(input)) {
		input->handle(input->data, &(struct input_action){INPUT_KEY, .key = key});
	}
}

static void handle_gone(struct input_device *device) {
	struct input *input = input_of(device);
	if (input->pressed == device) {
		input->pressed = NULL;
		if (input->delivering) {
			deliver(input, INPUT_CANCEL);
		}
	}
	log_debug("%s has gone", input_device_name(device));
	input_device_destroy(device);
}

static struct input_device *find_open(struct input *input, const char *path) {
	struct stat status;
	if (stat(path, &status) < 0) {
		return NULL;
	}
	list_for_each(struct input_device, device, &input->devices, link) {
		if (device->number == status.st_rdev && device->node == status.st_ino) {
			return device;
		}
	}
	return NULL;
}

/* A keyboard that is not wanted is not kept open. */
static struct input_device *add_device(struct input *input, const char *path) {
	struct input_device *device = input_device_create(path);
	if (!device) {
		log_debug("cannot open %s: %s", path, strerror(errno));
		return NULL;
	}
	bool wanted = device->has_pointer || (device->has_keys && input->keys);
	if (!wanted || !input_device_listen(device, input->loop, &input->listener)) {
		input_device_destroy(device);
		return NULL;
	}
	log_debug("listening to %s on %s", input_device_name(device), path);
	list_append(&input->devices, &device->link);
	return device;
}

static void scan(void *data) {
	struct input *input = data;
	glob_t paths = {0};
	glob(INPUT_DEVICES, 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		struct input_device *device = find_open(input, paths.gl_pathv[i]);
		if (device || (device = add_device(input, paths.gl_pathv[i]))) {
			input_device_calibrate(device);
		}
	}
	globfree(&paths);
}

struct input *input_create(struct event_base *loop, const struct display *display, bool keys,
                           void (*handle)(void *data, const struct input_action *event),
                           void *data) {
	static const char *const subsystems[] = {"input", NULL};
	struct input *input = malloc(sizeof *input);
	if (!input) {
		return NULL;
	}
	*input = (struct input){
		loop, display, keys, handle, data, .listener = {handle_pointed, handle_typed, handle_gone}};
	list_init(&input->devices);
	input->hotplug = hotplug_create(loop, subsystems, scan, input);
	scan(input);
	return input;
}

void input_destroy(struct input *input) {
	list_for_each(struct input_device, device, &input->devices, link) {
		input_device_destroy(device);
	}
	hotplug_destroy(input->hotplug);
	free(input);
}

static void probe_device(const char *path) {
	struct input_device *device = input_device_create(path);
	if (!device) {
		printf("%s: cannot be used: %s%s\n", path, strerror(errno),
		       errno == EACCES ? "; join the group input, or run as root" : "");
		return;
	}
	char name[128];
	snprintf(name, sizeof name, "%s", input_device_name(device));
	utf8_make_printable(name);
	printf("%s: %s: %s\n", path, name,
	       device->has_pointer ? "touch"
	       : device->has_keys  ? "keys, with --keys"
	                           : "not used");
	input_device_destroy(device);
}

void input_probe(void) {
	glob_t paths = {0};
	glob(INPUT_DEVICES, 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		probe_device(paths.gl_pathv[i]);
	}
	globfree(&paths);
}
