#include "output/fbdev/device.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "output/output.h"

#define COLOR_MAP_ENTRIES 256

static bool query(struct fbdev_device *device) {
	return ioctl(device->fd, FBIOGET_FSCREENINFO, &device->fixed) == 0 &&
	       ioctl(device->fd, FBIOGET_VSCREENINFO, &device->variable) == 0;
}

bool fbdev_device_open(struct fbdev_device *device, const char *path, struct failure *failure) {
	*device = (struct fbdev_device){.fd = failure_open_device(failure, path)};
	if (device->fd < 0) {
		return false;
	}
	struct stat status;
	if (fstat(device->fd, &status) < 0 || !query(device)) {
		return errno == ENOTTY
		           ? failure_set(failure, FAILURE_UNUSABLE, "%s is not a framebuffer", path)
		           : failure_from_errno(failure, "query", path);
	}
	device->number = status.st_rdev;
	/* The kernel lets any number of programs draw at once. */
	if (flock(device->fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
		return failure_set(failure, FAILURE_BUSY,
		                   "%s is locked, probably by another scanoutd: stop that one, or draw "
		                   "through its socket",
		                   path);
	}
	return true;
}

void fbdev_device_close(struct fbdev_device *device) {
	if (device->fd >= 0) {
		close(device->fd);
	}
}

bool fbdev_device_is_unchanged(const struct fbdev_device *device) {
	struct fbdev_device now = {.fd = device->fd};
	/* All that describes the layout comes before `activate`. */
	return query(&now) && now.fixed.line_length == device->fixed.line_length &&
	       now.fixed.smem_start == device->fixed.smem_start &&
	       now.fixed.smem_len == device->fixed.smem_len &&
	       now.fixed.visual == device->fixed.visual &&
	       memcmp(&now.variable, &device->variable, offsetof(struct fb_var_screeninfo, activate)) ==
	           0;
}

static bool take_channel(struct channel *channel, struct fb_bitfield field, unsigned bits) {
	*channel = (struct channel){field.offset, field.length};
	return field.length >= 1 && field.length <= 16 && field.offset + field.length <= bits &&
	       !field.msb_right;
}

static bool read_format(const struct fbdev_device *device, struct pixel_format *format) {
	const struct fb_var_screeninfo *variable = &device->variable;
	unsigned bits = variable->bits_per_pixel, visual = device->fixed.visual;
	if (bits == 1) {
		*format = (struct pixel_format){COLOR_MONO, 1,
		                                .msb_first = variable->nonstd & FB_NONSTD_REV_PIX_IN_B,
		                                .one_is_black = visual == FB_VISUAL_MONO01};
		return true;
	}
	if (device->fixed.type != FB_TYPE_PACKED_PIXELS || bits % 8 || bits > 32) {
		return false;
	}
	if (bits == 8 && (variable->grayscale == 1 || visual == FB_VISUAL_PSEUDOCOLOR)) {
		return format_parse(variable->grayscale == 1 ? "gray8" : "rgb332", format);
	}
	*format = (struct pixel_format){COLOR_RGB, bits};
	return (visual == FB_VISUAL_TRUECOLOR || visual == FB_VISUAL_DIRECTCOLOR) &&
	       take_channel(&format->red, variable->red, bits) &&
	       take_channel(&format->green, variable->green, bits) &&
	       take_channel(&format->blue, variable->blue, bits);
}

bool fbdev_device_format(const struct fbdev_device *device, const char *path,
                         struct pixel_format *format, struct failure *failure) {
	return read_format(device, format) ||
	       failure_set(failure, FAILURE_UNUSABLE,
	                   "%s has pixels of a kind that is not supported (%u bits, type %u, visual "
	                   "%u): try `fbset -depth 16`, or name the layout with --format",
	                   path, device->variable.bits_per_pixel, device->fixed.type,
	                   device->fixed.visual);
}

double fbdev_device_refresh_hz(const struct fbdev_device *device) {
	const struct fb_var_screeninfo *mode = &device->variable;
	double columns = (double)mode->left_margin + mode->xres + mode->right_margin + mode->hsync_len;
	double rows = (double)mode->upper_margin + mode->yres + mode->lower_margin + mode->vsync_len;
	double hz = mode->pixclock ? 1e12 / mode->pixclock / columns / rows : 0;
	/* Many drivers leave the timings empty, or make them up. */
	return hz >= 20 && hz <= 250 ? hz : OUTPUT_DEFAULT_HZ;
}

struct port fbdev_device_port(const struct fbdev_device *device) {
	struct port port = {.is_framebuffer = true, .built_in = true};
	snprintf(port.name, sizeof port.name, "fb%u", minor(device->number));
	sysfs_parent_of_node(device->number, port.device);
	return port;
}

struct panel_traits fbdev_device_traits(const struct fbdev_device *device) {
	char id[sizeof device->fixed.id + 1] = "", hardware[SYSFS_PATH_BYTES];
	memcpy(id, device->fixed.id, sizeof device->fixed.id);
	return panel_identify(id, sysfs_parent_of_node(device->number, hardware));
}

bool fbdev_device_shows_console(const struct fbdev_device *device) {
	struct fb_con2fbmap map = {.console = 1};
	bool is_elsewhere = ioctl(device->fd, FBIOGET_CON2FBMAP, &map) == 0 &&
	                    map.framebuffer < FB_MAX && map.framebuffer != minor(device->number);
	return !is_elsewhere;
}

static uint16_t intensity(unsigned entry, struct channel channel, bool palette) {
	unsigned most = (1u << MIN(channel.bits, 8)) - 1;
	unsigned level = palette ? entry >> channel.shift & most : MIN(entry, most);
	return lround(level * 65535.0 / most);
}

bool fbdev_device_load_colors(const struct fbdev_device *device,
                              const struct pixel_format *format) {
	bool palette = device->fixed.visual == FB_VISUAL_PSEUDOCOLOR;
	if (format->model == COLOR_MONO ||
	    (!palette && device->fixed.visual != FB_VISUAL_DIRECTCOLOR)) {
		return true;
	}
	struct channel red = format->red, green = format->green, blue = format->blue;
	if (format->model == COLOR_GRAY) {
		red = green = blue = (struct channel){0, 8};
	}
	uint16_t reds[COLOR_MAP_ENTRIES], greens[COLOR_MAP_ENTRIES], blues[COLOR_MAP_ENTRIES];
	unsigned ramp_entries = 1u << MAX(red.bits, MAX(green.bits, blue.bits));
	unsigned entries = palette ? COLOR_MAP_ENTRIES : MIN(ramp_entries, COLOR_MAP_ENTRIES);
	for (unsigned i = 0; i < entries; i++) {
		reds[i] = intensity(i, red, palette);
		greens[i] = intensity(i, green, palette);
		blues[i] = intensity(i, blue, palette);
	}
	struct fb_cmap map = {.len = entries, .red = reds, .green = greens, .blue = blues};
	return ioctl(device->fd, FBIOPUTCMAP, &map) == 0;
}

bool fbdev_is_emulated(const char *path) {
	struct stat status;
	char hardware[SYSFS_PATH_BYTES];
	return stat(path, &status) == 0 &&
	       sysfs_has(sysfs_parent_of_node(status.st_rdev, hardware), "drm");
}
