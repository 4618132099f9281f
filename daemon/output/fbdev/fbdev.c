#include <errno.h>
#include <event2/event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/log.h"
#include "output/fbdev/device.h"
#include "output/mapping.h"
#include "output/output.h"

struct fbdev_output {
	struct output base;
	struct output_listener *listener;
	struct fbdev_device device;
	struct mapping mapping;
	bool needs_pan;
	int inotify_fd;
	struct event *closed;
};

static struct fbdev_output *fbdev_of(struct output *output) {
	return CONTAINER_OF(output, struct fbdev_output, base);
}

static void fbdev_destroy(struct output *output) {
	struct fbdev_output *fbdev = fbdev_of(output);
	if (fbdev->closed) {
		event_free(fbdev->closed);
	}
	if (fbdev->inotify_fd >= 0) {
		close(fbdev->inotify_fd);
	}
	mapping_close(&fbdev->mapping);
	fbdev_device_close(&fbdev->device);
	free(fbdev);
}

static bool fbdev_check(struct output *output) {
	struct fbdev_output *fbdev = fbdev_of(output);
	if (fbdev->mapping.lost || !fbdev_device_is_unchanged(&fbdev->device)) {
		log_info("%s has changed or gone", output->name);
		return false;
	}
	return true;
}

static enum present_result fbdev_present(struct output *output, const struct region *damage) {
	return PRESENT_NEEDS_FLUSH;
}

/* Panels on a slow bus get their pixels on fsync, and a few drivers show them only on a pan. */
static bool fbdev_flush(struct output *output) {
	struct fbdev_output *fbdev = fbdev_of(output);
	if (!fbdev_check(output)) {
		return false;
	}
	fsync(fbdev->device.fd);
	if (fbdev->needs_pan) {
		struct fb_var_screeninfo in_place = fbdev->device.variable;
		fbdev->needs_pan = ioctl(fbdev->device.fd, FBIOPAN_DISPLAY, &in_place) == 0;
	}
	return true;
}

static void fbdev_set_power(struct output *output, bool on) {
	if (ioctl(fbdev_of(output)->device.fd, FBIOBLANK, on ? FB_BLANK_UNBLANK : FB_BLANK_POWERDOWN)) {
		log_debug("%s has no power switch: %s", output->name, strerror(errno));
	}
}

/* The console gives each VT a mode and colours of its own, and may have blanked the panel. */
static bool fbdev_resume(struct output *output) {
	const struct fbdev_device *device = &fbdev_of(output)->device;
	if (!fbdev_device_is_unchanged(device)) {
		struct fb_var_screeninfo ours = device->variable;
		ours.activate = FB_ACTIVATE_NOW;
		ioctl(device->fd, FBIOPUT_VSCREENINFO, &ours);
	}
	if (!fbdev_check(output)) {
		return false;
	}
	fbdev_set_power(output, true);
	if (!fbdev_device_load_colors(device, &output->framebuffer.format)) {
		log_warning("cannot load the colour map of %s: %s", output->name, strerror(errno));
	}
	return true;
}

static const struct output_interface fbdev_interface = {
	.name = "fbdev",
	.shares_memory = true,
	.destroy = fbdev_destroy,
	.present = fbdev_present,
	.flush = fbdev_flush,
	.check = fbdev_check,
	.set_power = fbdev_set_power,
	.resume = fbdev_resume,
};

static bool choose_layout(struct fbdev_output *fbdev, struct output_request *request) {
	const struct fbdev_device *device = &fbdev->device;
	struct framebuffer *layout = &fbdev->base.framebuffer;
	if (request->format) {
		layout->format = *request->format;
		layout->format.one_is_black = device->fixed.visual == FB_VISUAL_MONO01;
	} else if (!fbdev_device_format(device, fbdev->base.name, &layout->format, &request->failure)) {
		return false;
	}
	layout->width = device->variable.xres;
	layout->height = device->variable.yres;
	layout->stride_bytes = request->options->stride_bytes ? (size_t)request->options->stride_bytes
	                                                      : device->fixed.line_length;
	if (!layout->stride_bytes) {
		layout->stride_bytes = format_row_bytes(&layout->format, device->variable.xres_virtual);
	}
	return output_check_layout(request, layout, fbdev->base.name);
}

/* The visible page need not be the first, nor the memory start on a page boundary. */
static bool map_visible_page(struct fbdev_output *fbdev, struct failure *failure) {
	const struct fbdev_device *device = &fbdev->device;
	struct framebuffer *layout = &fbdev->base.framebuffer;
	size_t left_bits = (size_t)device->variable.xoffset * layout->format.bits;
	size_t offset = device->variable.yoffset * layout->stride_bytes + left_bits / 8;
	if (layout->width < 1 || layout->height < 1 || left_bits % 8 ||
	    offset + framebuffer_bytes(layout) > device->fixed.smem_len) {
		return failure_set(failure, FAILURE_UNUSABLE,
		                   "%s: %dx%d %s at %u,%u with a stride of %zu does not fit its %u bytes",
		                   fbdev->base.name, layout->width, layout->height,
		                   format_name(&layout->format), device->variable.xoffset,
		                   device->variable.yoffset, layout->stride_bytes, device->fixed.smem_len);
	}
	size_t lead = device->fixed.smem_start % getpagesize();
	if (!mapping_open(&fbdev->mapping, device->fd, 0, lead + device->fixed.smem_len)) {
		return failure_from_errno(failure, "map", fbdev->base.name);
	}
	layout->pixels = fbdev->mapping.start + lead + offset;
	return true;
}

static void handle_close(evutil_socket_t fd, short what, void *data) {
	struct fbdev_output *fbdev = data;
	char events[1024];
	if (read(fd, events, sizeof events) > 0) {
		fbdev->listener->request_check(fbdev->listener);
	}
}

/* Nothing announces a change of mode, but whoever made it has to close the device. */
static void watch_closes(struct fbdev_output *fbdev, struct event_base *loop, const char *path) {
	int fd = fbdev->inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (fd < 0 || inotify_add_watch(fd, path, IN_CLOSE) < 0 ||
	    !(fbdev->closed = event_new(loop, fd, EV_READ | EV_PERSIST, handle_close, fbdev)) ||
	    event_add(fbdev->closed, NULL) < 0) {
		log_warning("cannot watch %s: %s; a new mode will be noticed at the next frame", path,
		            strerror(errno));
	}
}

struct output *fbdev_open(struct output_request *request, const char *path) {
	struct fbdev_output *fbdev = malloc(sizeof *fbdev);
	if (!fbdev) {
		failure_from_errno(&request->failure, "open", path);
		return NULL;
	}
	*fbdev = (struct fbdev_output){
		.base = {&fbdev_interface, .built_in = true},
		.listener = request->listener,
		/* Under DRM, a pan would send the whole picture again. */
		.needs_pan = !fbdev_is_emulated(path),
		.inotify_fd = -1,
	};
	snprintf(fbdev->base.name, sizeof fbdev->base.name, "%s", path);
	if (!fbdev_device_open(&fbdev->device, path, &request->failure) ||
	    !choose_layout(fbdev, request) || !map_visible_page(fbdev, &request->failure)) {
		fbdev_destroy(&fbdev->base);
		return NULL;
	}
	fbdev->base.refresh_hz = fbdev_device_refresh_hz(&fbdev->device);
	fbdev->base.shows_console = fbdev_device_shows_console(&fbdev->device);
	watch_closes(fbdev, request->loop, path);
	return &fbdev->base;
}
