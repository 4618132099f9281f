#include <errno.h>
#include <event2/event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/log.h"
#include "base/worker.h"
#include "output/fbdev/device.h"
#include "output/mapping.h"
#include "output/output.h"

struct fbdev_output {
	struct output base;
	struct output_listener *listener;
	struct fbdev_device device;
	struct mapping mapping;
	bool needs_pan;
	enum fbdev_power {
		POWER_UNKNOWN, /* The console may have blanked the panel. */
		POWER_ON,
		POWER_OFF,
	} power;
	struct worker *worker;
	struct job job;
	bool job_succeeded;
	int inotify_fd;
	struct event *closed;
};

static struct fbdev_output *fbdev_of(struct output *output) {
	return CONTAINER_OF(output, struct fbdev_output, base);
}

static void fbdev_destroy(struct output *output) {
	struct fbdev_output *fbdev = fbdev_of(output);
	worker_destroy(fbdev->worker);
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

static void set_power(struct fbdev_output *fbdev, enum fbdev_power power) {
	int blank = power == POWER_ON ? FB_BLANK_UNBLANK : FB_BLANK_POWERDOWN;
	if (power != fbdev->power && ioctl(fbdev->device.fd, FBIOBLANK, blank) < 0) {
		log_debug("%s has no power switch: %s", fbdev->base.name, strerror(errno));
	}
	fbdev->power = power;
}

/* Panels on a slow bus get their pixels on fsync, and a few drivers show them only on a pan. */
static void run_flush(struct job *job) {
	struct fbdev_output *fbdev = CONTAINER_OF(job, struct fbdev_output, job);
	if (!(fbdev->job_succeeded = fbdev_check(&fbdev->base))) {
		return;
	}
	set_power(fbdev, POWER_ON);
	fsync(fbdev->device.fd);
	if (fbdev->needs_pan) {
		struct fb_var_screeninfo in_place = fbdev->device.variable;
		fbdev->needs_pan = ioctl(fbdev->device.fd, FBIOPAN_DISPLAY, &in_place) == 0;
	}
}

static void run_power_off(struct job *job) {
	struct fbdev_output *fbdev = CONTAINER_OF(job, struct fbdev_output, job);
	set_power(fbdev, POWER_OFF);
	fbdev->job_succeeded = true;
}

static void finish_job(struct job *job) {
	struct fbdev_output *fbdev = CONTAINER_OF(job, struct fbdev_output, job);
	fbdev->listener->done(fbdev->listener, fbdev->job_succeeded);
}

static enum output_status start_job(struct fbdev_output *fbdev, void (*run)(struct job *job)) {
	fbdev->job = (struct job){run, finish_job};
	worker_submit(fbdev->worker, &fbdev->job);
	return OUTPUT_PENDING;
}

static enum output_status fbdev_present(struct output *output, const struct region *damage) {
	return start_job(fbdev_of(output), run_flush);
}

static enum output_status fbdev_power_off(struct output *output) {
	return start_job(fbdev_of(output), run_power_off);
}

static void fbdev_wait(struct output *output) {
	worker_drain(fbdev_of(output)->worker);
}

static void fbdev_suspend(struct output *output) {
	struct fbdev_output *fbdev = fbdev_of(output);
	if (fbdev->power == POWER_OFF) {
		set_power(fbdev, POWER_ON);
	}
	fbdev->power = POWER_UNKNOWN;
}

/* The console gives each VT a mode and colours of its own. */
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
	.power_off = fbdev_power_off,
	.wait = fbdev_wait,
	.check = fbdev_check,
	.resume = fbdev_resume,
	.suspend = fbdev_suspend,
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
		.base = {&fbdev_interface},
		.listener = request->listener,
		/* Under DRM, a pan would send the whole picture again. */
		.needs_pan = !fbdev_is_emulated(path),
		.worker = worker_create(request->seat->loop),
		.inotify_fd = -1,
	};
	snprintf(fbdev->base.name, sizeof fbdev->base.name, "%s", path);
	if (!fbdev_device_open(&fbdev->device, path, &request->failure) ||
	    (!fbdev->worker && !failure_from_errno(&request->failure, "open", path)) ||
	    !choose_layout(fbdev, request) || !map_visible_page(fbdev, &request->failure)) {
		fbdev_destroy(&fbdev->base);
		return NULL;
	}
	fbdev->base.refresh_hz = fbdev_device_refresh_hz(&fbdev->device);
	fbdev->base.shows_console = fbdev_device_shows_console(&fbdev->device);
	fbdev->base.port = fbdev_device_port(&fbdev->device);
	fbdev->base.traits = fbdev_device_traits(&fbdev->device);
	watch_closes(fbdev, request->seat->loop, path);
	return &fbdev->base;
}
