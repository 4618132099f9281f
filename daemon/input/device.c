#include "input/device.h"

#include <ctype.h>
#include <errno.h>
#include <event2/event.h>
#include <fcntl.h>
#include <libevdev/libevdev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "output/udev_property.h"
#include "protocol/number.h"
#include "protocol/utf8.h"

#define MAX_SLOTS 64

static bool has_key(const struct libevdev *evdev, unsigned code) {
	return libevdev_has_event_code(evdev, EV_KEY, code);
}

static bool has_axis(const struct libevdev *evdev, unsigned code) {
	return libevdev_has_event_code(evdev, EV_ABS, code);
}

static bool has_slots(const struct libevdev *evdev) {
	return libevdev_get_num_slots(evdev) > 0 && has_axis(evdev, ABS_MT_TRACKING_ID) &&
	       has_axis(evdev, ABS_MT_POSITION_X) && has_axis(evdev, ABS_MT_POSITION_Y);
}

/* Touchpads, joysticks and accelerometers have absolute axes too, but not the screen's. */
static bool points_at_screen(const struct libevdev *evdev) {
	if (has_key(evdev, BTN_TOOL_FINGER) && !libevdev_has_property(evdev, INPUT_PROP_DIRECT)) {
		return false;
	}
	return has_slots(evdev) || (has_axis(evdev, ABS_X) && has_axis(evdev, ABS_Y) &&
	                            (has_key(evdev, BTN_TOUCH) || has_key(evdev, BTN_LEFT)));
}

/* Every button is a key, as on a game pad or a GPIO pin, except those of pointers. */
static bool is_key(unsigned code) {
	return !(code >= BTN_MOUSE && code < BTN_JOYSTICK) && !(code >= BTN_DIGI && code < BTN_WHEEL);
}

static bool has_keys(const struct libevdev *evdev) {
	for (unsigned code = KEY_ESC; code <= KEY_MAX; code++) {
		if (is_key(code) && has_key(evdev, code)) {
			return true;
		}
	}
	return false;
}

static void describe_origin(struct touch_origin *origin, const struct libevdev *evdev,
                            dev_t number) {
	snprintf(origin->name, sizeof origin->name, "%s", libevdev_get_name(evdev));
	utf8_make_printable(origin->name);
	origin->number = number;
	sysfs_parent_of_node(number, origin->hardware);
	int bus = libevdev_get_id_bustype(evdev);
	origin->built_in = bus == BUS_I2C || bus == BUS_SPI || bus == BUS_HOST;
}

struct input_device *input_device_create(const char *path) {
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0) {
		return NULL;
	}
	struct stat status;
	struct input_device *device = calloc(1, sizeof *device);
	if (!device || fstat(fd, &status) < 0 || (errno = -libevdev_new_from_fd(fd, &device->evdev))) {
		free(device);
		close(fd);
		return NULL;
	}
	list_init(&device->link);
	describe_origin(&device->origin, device->evdev, status.st_rdev);
	device->node = status.st_ino;
	device->has_pointer = points_at_screen(device->evdev);
	device->knob = knob_find(device->evdev);
	device->has_keys = has_keys(device->evdev) || knob_exists(&device->knob);
	input_device_read_properties(device);
	return device;
}

void input_device_destroy(struct input_device *device) {
	list_remove(&device->link);
	if (device->readable) {
		event_free(device->readable);
	}
	close(libevdev_get_fd(device->evdev));
	libevdev_free(device->evdev);
	free(device);
}

/* The text has six numbers: the matrix's first row, and then its second. */
static bool parse_matrix(const char *text, struct matrix *matrix) {
	double cells[6];
	for (size_t i = 0; i < ARRAY_LENGTH(cells); i++) {
		text += strspn(text, " ");
		if (!number_scan(&text, &cells[i])) {
			return false;
		}
	}
	*matrix = (struct matrix){cells[0], cells[3], cells[1], cells[4], cells[2], cells[5]};
	return true;
}

void input_device_read_properties(struct input_device *device) {
	struct touch_origin *origin = &device->origin;
	char text[256];
	udev_property_read(origin->number, "WL_OUTPUT", origin->output, sizeof origin->output);
	origin->ignored =
		udev_property_read(origin->number, "LIBINPUT_IGNORE_DEVICE", text, sizeof text) &&
		strcmp(text, "0") != 0;
	device->calibration = MATRIX_IDENTITY;
	if (udev_property_read(origin->number, "LIBINPUT_CALIBRATION_MATRIX", text, sizeof text) &&
	    !parse_matrix(text, &device->calibration)) {
		log_warning("the LIBINPUT_CALIBRATION_MATRIX of %s must be six numbers, got \"%s\"",
		            device->origin.name, text);
	}
}

/* From 0 to 1. The axis is cut into equal steps, and a value means the middle of its step. */
static double scale_axis(const struct libevdev *evdev, unsigned code, int value) {
	double least = libevdev_get_abs_minimum(evdev, code);
	return (value - least + 0.5) / fmax(libevdev_get_abs_maximum(evdev, code) - least + 1, 1);
}

static double read_axis(const struct libevdev *evdev, int slot, unsigned code, unsigned slot_code) {
	return has_slots(evdev)
	           ? scale_axis(evdev, slot_code, libevdev_get_slot_value(evdev, slot, slot_code))
	           : scale_axis(evdev, code, libevdev_get_event_value(evdev, EV_ABS, code));
}

static bool is_down(const struct libevdev *evdev, int slot) {
	return has_slots(evdev) ? libevdev_get_slot_value(evdev, slot, ABS_MT_TRACKING_ID) >= 0
	                        : libevdev_get_event_value(evdev, EV_KEY, BTN_TOUCH) ||
	                              libevdev_get_event_value(evdev, EV_KEY, BTN_LEFT);
}

/* A lift has no position, since resistive panels report a wild one as the finger leaves. */
static void report_slot(struct input_device *device, int slot) {
	const struct input_device_listener *listener = device->listener;
	const struct libevdev *evdev = device->evdev;
	uint64_t bit = UINT64_C(1) << slot;
	bool was_down = device->slots_down & bit;
	if (is_down(evdev, slot)) {
		struct point raw = {read_axis(evdev, slot, ABS_X, ABS_MT_POSITION_X),
		                    read_axis(evdev, slot, ABS_Y, ABS_MT_POSITION_Y)};
		device->slots_down |= bit;
		(was_down ? listener->moved : listener->came_down)(device, slot,
		                                                   matrix_apply(device->calibration, raw));
	} else if (was_down) {
		device->slots_down &= ~bit;
		listener->lifted(device, slot);
	}
}

static void report_fingers(struct input_device *device) {
	int count = has_slots(device->evdev) ? libevdev_get_num_slots(device->evdev) : 1;
	for (int slot = 0; slot < MIN(count, MAX_SLOTS); slot++) {
		report_slot(device, slot);
	}
}

static void report_key(struct input_device *device, unsigned code) {
	const char *known = libevdev_event_code_get_name(EV_KEY, code);
	char name[48];
	if (known) {
		snprintf(name, sizeof name, "%s", strncmp(known, "KEY_", 4) == 0 ? known + 4 : known);
	} else {
		snprintf(name, sizeof name, "code%u", code);
	}
	for (char *letter = name; *letter; letter++) {
		*letter = (char)tolower((unsigned char)*letter);
	}
	device->listener->typed(device, name);
}

static void take_event(struct input_device *device, const struct input_event *event) {
	int steps = knob_take_event(&device->knob, event);
	for (int i = 0; i < abs(steps); i++) {
		device->listener->typed(device, steps > 0 ? "right" : "left");
	}
	if (event->type == EV_KEY && event->value == 1 && is_key(event->code)) {
		report_key(device, event->code);
	} else if (event->type == EV_SYN && event->code == SYN_REPORT && device->has_pointer) {
		report_fingers(device);
	}
}

/* After the kernel's queue overflows, libevdev makes up the events that lead to the true state. */
static void handle_readable(evutil_socket_t fd, short what, void *data) {
	struct input_device *device = data;
	for (bool catching_up = false;;) {
		struct input_event event;
		int status = libevdev_next_event(
			device->evdev, catching_up ? LIBEVDEV_READ_FLAG_SYNC : LIBEVDEV_READ_FLAG_NORMAL,
			&event);
		if (status >= 0) {
			take_event(device, &event);
		} else if (status != -EAGAIN) {
			device->listener->gone(device);
			return;
		} else if (!catching_up) {
			return;
		}
		catching_up = status == LIBEVDEV_READ_STATUS_SYNC;
	}
}

bool input_device_listen(struct input_device *device, struct event_base *loop,
                         struct input_device_listener *listener) {
	device->listener = listener;
	device->readable = event_new(loop, libevdev_get_fd(device->evdev), EV_READ | EV_PERSIST,
	                             handle_readable, device);
	return device->readable && event_add(device->readable, NULL) == 0;
}
