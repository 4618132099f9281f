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

#define INPUT_DEVICES "/dev/input/event*"

/* A touch whose INPUT_DOWN has been delivered, and whose end has not. */
struct finger {
	const struct input_device *device; /* NULL if this entry is free. */
	int slot;
	struct point at;
};

/* One display, and the touches that are followed on it. */
struct target {
	int screen;
	const struct display *display;
	struct finger fingers[INPUT_MAX_FINGERS];
};

struct input {
	struct event_base *loop;
	bool keys;
	void (*handle)(void *data, const struct input_action *event);
	void *data;

	struct hotplug *hotplug;
	struct list devices;
	struct input_device_listener listener;
	struct target targets[MAX_SCREENS];
	int target_count;
};

#define for_each_target(item, input)                \
	for (struct target * (item) = (input)->targets; \
	     (item) < (input)->targets + (input)->target_count; (item)++)

static struct input *input_of(const struct input_device *device) {
	return CONTAINER_OF(device->listener, struct input, listener);
}

/*
 * Some monitors count as unplugged while they sleep, so a touch must reach a dark screen to wake
 * it. With a lit screen unplugged, it would press buttons that nobody can see.
 */
static bool takes_touch(const struct target *target) {
	const struct display_info *info = display_info(target->display);
	return info->active && (info->connected || (info->owned && display_is_dark(info)));
}

/* Until there is a display, the user is typing at the console or at a desktop. */
static bool takes_keys(const struct input *input) {
	bool owned = false;
	for (int i = 0; i < input->target_count; i++) {
		const struct display_info *info = display_info(input->targets[i].display);
		if (!info->active) {
			return false;
		}
		owned |= info->owned;
	}
	return input->keys && owned;
}

static void deliver(struct input *input, struct target *target, struct finger *finger,
                    enum input_kind kind) {
	struct input_action action = {kind, finger->at.x, finger->at.y, .screen = target->screen,
	                              .finger = (int)(finger - target->fingers)};
	if (kind == INPUT_UP || kind == INPUT_CANCEL) {
		*finger = (struct finger){0};
	}
	input->handle(input->data, &action);
}

/* The middle of the pixel under it. */
static struct point locate(const struct target *target, struct point on_panel) {
	const struct display_info *info = display_info(target->display);
	struct point share = rotation_to_screen(info->rotation, 1, 1, on_panel);
	double x = CLAMP(floor(share.x * info->width), 0, info->width - 1) - info->conversion.shift.x;
	double y = CLAMP(floor(share.y * info->height), 0, info->height - 1) - info->conversion.shift.y;
	return (struct point){CLAMP(x, 0, info->width - 1) + 0.5, CLAMP(y, 0, info->height - 1) + 0.5};
}

/* It is chosen at each touch, since displays and devices come and go. NULL if there is none. */
static struct target *choose_target(struct input *input, const struct input_device *device) {
	struct touch_screen screens[MAX_SCREENS];
	int count = input->target_count;
	for (int i = 0; i < count; i++) {
		const struct display *display = input->targets[i].display;
		screens[i] =
			(struct touch_screen){&display_info(display)->port, display_options(display)->touch};
	}
	list_for_each(struct input_device, other, &input->devices, link) {
		int owner =
			other->has_pointer ? route_find_owner(&other->origin, screens, count) : ROUTE_NOWHERE;
		if (owner >= 0) {
			screens[owner].has_own_device = true;
		}
	}
	int index = route_touch(&device->origin, screens, count);
	if (index < 0) {
		log_debug("%s is for no screen of ours", device->origin.name);
	}
	return index < 0 ? NULL : &input->targets[index];
}

/* Given no device and slot 0, it finds a free entry. NULL if there is none. */
static struct finger *find_finger(struct target *target, const struct input_device *device,
                                  int slot) {
	for (int i = 0; i < INPUT_MAX_FINGERS; i++) {
		if (target->fingers[i].device == device && target->fingers[i].slot == slot) {
			return &target->fingers[i];
		}
	}
	return NULL;
}

static void handle_came_down(struct input_device *device, int slot, struct point on_panel) {
	struct input *input = input_of(device);
	struct target *target = choose_target(input, device);
	struct finger *finger = target && takes_touch(target) ? find_finger(target, NULL, 0) : NULL;
	if (finger) {
		*finger = (struct finger){device, slot, locate(target, on_panel)};
		deliver(input, target, finger, INPUT_DOWN);
	}
}

static void handle_moved(struct input_device *device, int slot, struct point on_panel) {
	struct input *input = input_of(device);
	for_each_target(target, input) {
		struct finger *finger = find_finger(target, device, slot);
		struct point at = locate(target, on_panel);
		if (finger && (at.x != finger->at.x || at.y != finger->at.y)) {
			finger->at = at;
			deliver(input, target, finger, INPUT_MOVE);
		}
	}
}

static void handle_lifted(struct input_device *device, int slot) {
	struct input *input = input_of(device);
	for_each_target(target, input) {
		struct finger *finger = find_finger(target, device, slot);
		if (finger) {
			deliver(input, target, finger, takes_touch(target) ? INPUT_UP : INPUT_CANCEL);
		}
	}
}

/* Cancels those of the device that has gone, if any, and those on displays that take no touch. */
static void cancel_lost_touches(struct input *input, const struct input_device *gone) {
	for_each_target(target, input) {
		for (int i = 0; i < INPUT_MAX_FINGERS; i++) {
			struct finger *finger = &target->fingers[i];
			if (finger->device && (finger->device == gone || !takes_touch(target))) {
				deliver(input, target, finger, INPUT_CANCEL);
			}
		}
	}
}

void input_follow_displays(struct input *input) {
	cancel_lost_touches(input, NULL);
}

static void handle_typed(struct input_device *device, const char *key) {
	struct input *input = input_of(device);
	if (!device->origin.ignored && takes_keys(input)) {
		input->handle(input->data, &(struct input_action){INPUT_KEY, .key = key});
	}
}

static void handle_gone(struct input_device *device) {
	cancel_lost_touches(input_of(device), device);
	log_debug("%s has gone", device->origin.name);
	input_device_destroy(device);
}

static struct input_device *find_open(struct input *input, const char *path) {
	struct stat status;
	if (stat(path, &status) < 0) {
		return NULL;
	}
	list_for_each(struct input_device, device, &input->devices, link) {
		if (device->origin.number == status.st_rdev && device->node == status.st_ino) {
			return device;
		}
	}
	return NULL;
}

/* A keyboard that is not wanted is not kept open. */
static void add_device(struct input *input, const char *path) {
	struct input_device *device = input_device_create(path);
	if (!device) {
		log_debug("cannot open %s: %s", path, strerror(errno));
		return;
	}
	bool wanted = device->has_pointer || (device->has_keys && input->keys);
	if (!wanted || !input_device_listen(device, input->loop, &input->listener)) {
		input_device_destroy(device);
		return;
	}
	log_debug("listening to %s on %s", device->origin.name, path);
	list_append(&input->devices, &device->link);
}

static void scan(void *data) {
	struct input *input = data;
	glob_t paths = {0};
	glob(INPUT_DEVICES, 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		struct input_device *device = find_open(input, paths.gl_pathv[i]);
		if (device) {
			input_device_read_properties(device);
		} else {
			add_device(input, paths.gl_pathv[i]);
		}
	}
	globfree(&paths);
}

struct input *input_create(struct event_base *loop, bool keys,
                           void (*handle)(void *data, const struct input_action *event),
                           void *data) {
	static const char *const subsystems[] = {"input", NULL};
	struct input *input = malloc(sizeof *input);
	if (!input) {
		return NULL;
	}
	*input = (struct input){
		loop, keys, handle, data,
		.listener = {handle_came_down, handle_moved, handle_lifted, handle_typed, handle_gone}};
	list_init(&input->devices);
	input->hotplug = hotplug_create(loop, subsystems, scan, input);
	scan(input);
	return input;
}

void input_add_display(struct input *input, int screen, const struct display *display) {
	input->targets[input->target_count++] = (struct target){screen, display};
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
	const struct touch_origin *origin = &device->origin;
	printf("%s: %s: %s%s%s\n", path, origin->name,
	       origin->ignored              ? "ignored, by LIBINPUT_IGNORE_DEVICE"
	       : device->has_pointer        ? "touch"
	       : knob_exists(&device->knob) ? "knob, with --keys"
	       : device->has_keys           ? "keys, with --keys"
	                                    : "not used",
	       *origin->output ? ", for " : "", origin->output);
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
