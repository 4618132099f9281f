#pragma once

#include <linux/fb.h>

#include "output/failure.h"
#include "output/format.h"
#include "output/panel.h"
#include "output/port.h"

/* An open /dev/fb*, and what its driver said of it then. */
struct fbdev_device {
	int fd;
	dev_t number;
	struct fb_fix_screeninfo fixed;
	struct fb_var_screeninfo variable;
};

/* Opens and locks it. Close it whether or not this succeeds. */
bool fbdev_device_open(struct fbdev_device *device, const char *path, struct failure *failure);
void fbdev_device_close(struct fbdev_device *device);

/* False once the device has gone, or someone has changed its size, depth or visible page. */
bool fbdev_device_is_unchanged(const struct fbdev_device *device);

bool fbdev_device_format(const struct fbdev_device *device, const char *path,
                         struct pixel_format *format, struct failure *failure);
double fbdev_device_refresh_hz(const struct fbdev_device *device);
struct port fbdev_device_port(const struct fbdev_device *device);
struct panel_traits fbdev_device_traits(const struct fbdev_device *device);

/* Whether the text console is on this one, and not on another framebuffer. */
bool fbdev_device_shows_console(const struct fbdev_device *device);

/* Makes the colour map, where there is one, show `format`. False, with errno set, on failure. */
bool fbdev_device_load_colors(const struct fbdev_device *device, const struct pixel_format *format);

/* Whether a DRM driver is behind it. */
bool fbdev_is_emulated(const char *path);
