#include <drm_fourcc.h>
#include <errno.h>
#include <event2/event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "output/drm/buffer.h"
#include "output/drm/connector.h"
#include "output/drm/pipe.h"
#include "output/output.h"

/* Longer than a refresh of electronic paper. */
#define FLIP_TIMEOUT_SECONDS 10

_Static_assert(REGION_MAX_BOXES <= DRM_MODE_FB_DIRTY_MAX_CLIPS, "DirtyFB takes a whole region");

struct drm_output {
	struct output base;
	const struct display_options *options;
	struct output_listener *listener;
	struct drm_card card;
	struct drm_pipe pipe;
	struct drm_buffer buffers[2];
	int front; /* The one that is shown, or about to be. */
	struct event *flip;
	bool flip_pending, lacks_dirty_fb;
	struct region damage;
};

/* In order of preference. Small panels often take 16 bits alone. */
static const struct scanout_format {
	uint32_t fourcc;
	const char *name;
} scanout_formats[] = {
	{DRM_FORMAT_XRGB8888, "xrgb8888"}, {DRM_FORMAT_ARGB8888, "xrgb8888"},
	{DRM_FORMAT_XBGR8888, "xbgr8888"}, {DRM_FORMAT_ABGR8888, "xbgr8888"},
	{DRM_FORMAT_RGB888, "rgb888"},     {DRM_FORMAT_BGR888, "bgr888"},
	{DRM_FORMAT_RGB565, "rgb565"},     {DRM_FORMAT_BGR565, "bgr565"},
	{DRM_FORMAT_RGB332, "rgb332"},     {DRM_FORMAT_R8, "gray8"},
};

static struct drm_output *drm_of(struct output *output) {
	return CONTAINER_OF(output, struct drm_output, base);
}

static struct drm_buffer *back_buffer(struct drm_output *drm) {
	return &drm->buffers[drm->front ^ drm->base.double_buffered];
}

static void draw_into(struct drm_output *drm, const struct drm_buffer *buffer) {
	drm->base.framebuffer.pixels = buffer->mapping.start;
	drm->base.framebuffer.stride_bytes = buffer->stride_bytes;
}

static bool report(struct drm_output *drm, const char *action) {
	log_warning("cannot %s %s: %s", action, drm->base.name, strerror(errno));
	return false;
}

static bool modeset(struct drm_output *drm) {
	return drm->pipe.commits->modeset(&drm->pipe, drm->buffers[drm->front].id);
}

static void drm_destroy(struct output *output) {
	struct drm_output *drm = drm_of(output);
	if (drm->flip) {
		event_free(drm->flip);
	}
	drm_buffer_finish(&drm->buffers[0], &drm->card);
	drm_buffer_finish(&drm->buffers[1], &drm->card);
	drm_card_close(&drm->card);
	free(drm);
}

static void note_flip(int fd, unsigned sequence, unsigned seconds, unsigned micros, void *data) {
	((struct drm_output *)data)->flip_pending = false;
}

static void handle_card_event(evutil_socket_t fd, short what, void *data) {
	struct drm_output *drm = data;
	drmEventContext context = {.version = 2, .page_flip_handler = note_flip};
	drmHandleEvent(fd, &context);
	if (drm->flip_pending) {
		log_warning("%s never finished a page flip", drm->base.name);
	}
	drm->listener->presented(drm->listener, !drm->flip_pending);
}

/* EBUSY means that a flip is pending or that no buffer is bound, and a modeset mends both. */
static enum present_result show_without_flip(struct drm_output *drm) {
	int cause = errno;
	if (!modeset(drm)) {
		report(drm, "show a frame on");
		return PRESENT_FAILED;
	}
	log_debug("%s refused a page flip: %s", drm->base.name, strerror(cause));
	if (cause == EINVAL || cause == EOPNOTSUPP) {
		log_info("%s cannot flip pages; going on with one buffer", drm->base.name);
		drm->base.double_buffered = false;
		drm_buffer_finish(&drm->buffers[!drm->front], &drm->card);
	}
	return PRESENT_DONE;
}

static enum present_result flip(struct drm_output *drm, const struct region *damage) {
	drm->front = !drm->front;
	if (!drm->pipe.commits->flip(&drm->pipe, drm->buffers[drm->front].id, damage, drm)) {
		return show_without_flip(drm);
	}
	drm->flip_pending = true;
	struct timeval timeout = {.tv_sec = FLIP_TIMEOUT_SECONDS};
	return event_add(drm->flip, &timeout) == 0 ? PRESENT_PENDING : PRESENT_FAILED;
}

static enum present_result drm_present(struct output *output, const struct region *damage) {
	struct drm_output *drm = drm_of(output);
	if (back_buffer(drm)->mapping.lost) {
		log_warning("%s has lost its memory", output->name);
		return PRESENT_FAILED;
	}
	if (!output->double_buffered) {
		drm->damage = *damage;
		return drm->lacks_dirty_fb ? PRESENT_DONE : PRESENT_NEEDS_FLUSH;
	}
	enum present_result result = flip(drm, damage);
	draw_into(drm, back_buffer(drm));
	return result;
}

/* Virtual cards and panels on a bus show only what they are told has changed. */
static bool drm_flush(struct output *output) {
	struct drm_output *drm = drm_of(output);
	drmModeClip clips[REGION_MAX_BOXES];
	for (int i = 0; i < drm->damage.count; i++) {
		struct box box = drm->damage.boxes[i];
		clips[i] = (drmModeClip){box.x0, box.y0, box.x1, box.y1};
	}
	int result =
		drmModeDirtyFB(drm->card.fd, drm->buffers[drm->front].id, clips, drm->damage.count);
	drm->lacks_dirty_fb = result == -ENOSYS;
	return result == 0 || drm->lacks_dirty_fb || report(drm, "show a frame on");
}

static const char *find_change(struct drm_output *drm, const drmModeConnector *connector) {
	if (!connector || !drm_connector_is_usable(connector)) {
		return "has gone";
	}
	const drmModeModeInfo *mode =
		drm_connector_mode(connector, drm->options->width, drm->options->height);
	/* The timings come before `type`. */
	if (memcmp(mode, &drm->pipe.mode, offsetof(drmModeModeInfo, type)) != 0) {
		return "has a new mode";
	}
	return drm_card_property(&drm->card, drm->pipe.connector, "link-status").value ==
	               DRM_MODE_LINK_STATUS_BAD
	           ? "has lost its link"
	           : NULL;
}

static bool drm_check(struct output *output) {
	struct drm_output *drm = drm_of(output);
	drmModeConnector *connector = drmModeGetConnector(drm->card.fd, drm->pipe.connector);
	const char *change = find_change(drm, connector);
	drmModeFreeConnector(connector);
	if (change) {
		log_info("%s %s", output->name, change);
	}
	return !change;
}

static void drm_set_power(struct output *output, bool on) {
	struct drm_output *drm = drm_of(output);
	if (!(on ? modeset(drm) : drm->pipe.commits->power_off(&drm->pipe))) {
		report(drm, on ? "turn on" : "turn off");
	}
}

static void drm_suspend(struct output *output) {
	if (drmDropMaster(drm_of(output)->card.fd) < 0) {
		report(drm_of(output), "let go of");
	}
}

static bool drm_resume(struct output *output) {
	struct drm_output *drm = drm_of(output);
	struct failure failure = {0};
	return (drm_card_claim(&drm->card, &failure) && modeset(drm)) || report(drm, "take back");
}

static const struct output_interface drm_interface = {
	.name = "drm",
	.destroy = drm_destroy,
	.present = drm_present,
	.flush = drm_flush,
	.check = drm_check,
	.set_power = drm_set_power,
	.suspend = drm_suspend,
	.resume = drm_resume,
};

/* --format picks the depth. Its order of channels then overrules what the driver believes. */
static bool try_format(struct drm_output *drm, struct output_request *request,
                       const struct scanout_format *candidate) {
	struct framebuffer *layout = &drm->base.framebuffer;
	format_parse(candidate->name, &layout->format);
	if (!drm_pipe_takes_format(&drm->pipe, candidate->fourcc) ||
	    (request->format && request->format->bits != layout->format.bits)) {
		return false;
	}
	layout->format = request->format ? *request->format : layout->format;
	layout->stride_bytes = drm->options->stride_bytes
	                           ? drm->options->stride_bytes
	                           : format_row_bytes(&layout->format, layout->width);
	if (!output_check_layout(request, layout, drm->base.name)) {
		return false;
	}
	if (!drm_buffer_init(&drm->buffers[0], &drm->card, layout, candidate->fourcc)) {
		return failure_from_errno(&request->failure, "get a buffer for", drm->base.name);
	}
	draw_into(drm, &drm->buffers[0]);
	framebuffer_clear(layout);
	if (!modeset(drm)) {
		failure_from_errno(&request->failure, "set the mode of", drm->base.name);
		drm_buffer_finish(&drm->buffers[0], &drm->card);
		return false;
	}
	/* A small pool of contiguous memory may have no room for a second. */
	drm->base.double_buffered =
		!drm->options->direct &&
		drm_buffer_init(&drm->buffers[1], &drm->card, layout, candidate->fourcc);
	draw_into(drm, back_buffer(drm));
	return true;
}

static bool choose_format(struct drm_output *drm, struct output_request *request) {
	for (size_t i = 0; i < ARRAY_LENGTH(scanout_formats); i++) {
		if (try_format(drm, request, &scanout_formats[i])) {
			return true;
		}
	}
	return failure_set(&request->failure, FAILURE_UNUSABLE, "%s takes no pixels %s", drm->base.name,
	                   request->format ? "of that depth; leave --format out" : "of a known format");
}

static bool connect_to(struct drm_output *drm, const drmModeConnector *connector,
                       struct failure *failure) {
	const drmModeModeInfo *mode =
		drm_connector_mode(connector, drm->options->width, drm->options->height);
	char name[DRM_CONNECTOR_NAME_BYTES];
	struct output *output = &drm->base;
	snprintf(output->name, sizeof output->name, "%s on %.56s", drm_connector_name(connector, name),
	         drm->card.path);
	output->framebuffer = (struct framebuffer){.width = mode->hdisplay, .height = mode->vdisplay};
	output->refresh_hz = drm_mode_refresh_hz(mode);
	output->rotation = drm_connector_rotation(&drm->card, connector);
	output->built_in = drm_connector_is_built_in(connector);
	return drm_card_claim(&drm->card, failure) &&
	       drm_pipe_init(&drm->pipe, &drm->card, connector, mode, failure);
}

static bool set_up(struct drm_output *drm, struct output_request *request, const char *name) {
	drmModeConnector *connector =
		drm_connector_find(&drm->card, name, request->probe, &request->failure);
	if (!connector) {
		/* Only the master is told the truth about monitors. */
		if (!name) {
			drm_card_claim(&drm->card, &request->failure);
		}
		return false;
	}
	bool connected = connect_to(drm, connector, &request->failure);
	drmModeFreeConnector(connector);
	if (!connected) {
		return false;
	}
	drm->flip = event_new(request->loop, drm->card.fd, EV_READ, handle_card_event, drm);
	return drm->flip ? choose_format(drm, request)
	                 : failure_from_errno(&request->failure, "watch", drm->card.path);
}

struct output *drm_open(struct output_request *request, const char *path, const char *connector) {
	struct drm_output *drm = malloc(sizeof *drm);
	if (!drm) {
		failure_from_errno(&request->failure, "open", path);
		return NULL;
	}
	*drm = (struct drm_output){
		.base = {&drm_interface, .shows_console = true},
		.options = request->options,
		.listener = request->listener,
	};
	if (!drm_card_open(&drm->card, path, &request->failure) || !set_up(drm, request, connector)) {
		drm_destroy(&drm->base);
		return NULL;
	}
	return &drm->base;
}
