/* What the guest's tests need of the kernel and no stock tool gives. */

#include <err.h>
#include <fcntl.h>
#include <libevdev/libevdev-uinput.h>
#include <linux/fb.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

static int open_framebuffer(void) {
	int fd = open("/dev/fb0", O_RDWR);
	if (fd < 0) {
		err(1, "/dev/fb0");
	}
	return fd;
}

static void pan(int x, int y) {
	int fd = open_framebuffer();
	struct fb_var_screeninfo variable;
	ioctl(fd, FBIOGET_VSCREENINFO, &variable);
	variable.xoffset = x;
	variable.yoffset = y;
	if (ioctl(fd, FBIOPAN_DISPLAY, &variable) < 0) {
		err(1, "pan");
	}
}

static void print_colors(void) {
	uint16_t red[256], green[256], blue[256];
	struct fb_cmap map = {.len = 256, .red = red, .green = green, .blue = blue};
	if (ioctl(open_framebuffer(), FBIOGETCMAP, &map) < 0) {
		err(1, "colour map");
	}
	for (int i = 0; i < 256; i++) {
		printf("%d %d %d\n", red[i] >> 8, green[i] >> 8, blue[i] >> 8);
	}
}

/* Sends the lines "CODE VALUE" of its input. */
static void be_device(const struct libevdev *model) {
	struct libevdev_uinput *device;
	if (libevdev_uinput_create_from_device(model, LIBEVDEV_UINPUT_OPEN_MANAGED, &device) < 0) {
		errx(1, "no uinput");
	}
	for (char name[32], value[16]; scanf("%31s %15s", name, value) == 2;) {
		libevdev_uinput_write_event(device, libevdev_event_type_from_code_name(name),
		                            libevdev_event_code_from_code_name(name), atoi(value));
	}
}

/* Multi-touch alone, with axes from 100 to 1099. */
static void be_touch_screen(void) {
	struct libevdev *model = libevdev_new();
	libevdev_set_name(model, "test touch screen");
	libevdev_enable_property(model, INPUT_PROP_DIRECT);
	struct input_absinfo axis = {.minimum = 100, .maximum = 1099}, few = {.maximum = 9};
	libevdev_enable_event_code(model, EV_ABS, ABS_MT_SLOT, &few);
	libevdev_enable_event_code(model, EV_ABS, ABS_MT_TRACKING_ID, &few);
	libevdev_enable_event_code(model, EV_ABS, ABS_MT_POSITION_X, &axis);
	libevdev_enable_event_code(model, EV_ABS, ABS_MT_POSITION_Y, &axis);
	be_device(model);
}

/* One axis and no keys, as the kernel's rotary_encoder has. An absolute one has 24 steps. */
static void be_knob(const char *axis) {
	struct libevdev *model = libevdev_new();
	libevdev_set_name(model, "test knob");
	int type = libevdev_event_type_from_code_name(axis);
	libevdev_enable_event_code(model, type, libevdev_event_code_from_code_name(axis),
	                           type == EV_ABS ? &(struct input_absinfo){.maximum = 24} : NULL);
	be_device(model);
}

int main(int argc, char **argv) {
	if (argc == 4 && strcmp(argv[1], "pan") == 0) {
		pan(atoi(argv[2]), atoi(argv[3]));
	} else if (argc == 2 && strcmp(argv[1], "colors") == 0) {
		print_colors();
	} else if (argc == 2 && strcmp(argv[1], "touch-screen") == 0) {
		be_touch_screen();
	} else if (argc == 3 && strcmp(argv[1], "knob") == 0) {
		be_knob(argv[2]);
	} else {
		errx(2, "usage: gadget pan X Y | colors | touch-screen | knob AXIS");
	}
}
