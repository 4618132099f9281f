/* Finds a mode and a pixel format that the driver takes. */

#include <drm_fourcc.h>
#include <errno.h>
#include <string.h>

#include "base/log.h"
#include "output/drm/drm.h"
#include "output/drm/mode.h"

/* In order of preference, after the panel's own. */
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

bool drm_is_refusal(int error) {
	return error == EINVAL || error == ENOSPC || error == ERANGE || error == E2BIG ||
	       error == ENOMEM;
}

/*
 * Such a panel takes xrgb8888 too, but its driver then drops the low bits with no dithering.
 * panel-mipi-dbi and some gud devices state no depth, and list their own format first.
 */
static bool is_panels_own(const struct drm_output *drm, uint32_t fourcc) {
	uint64_t depth = 0;
	drmGetCap(drm->pipe.card->fd, DRM_CAP_DUMB_PREFERRED_DEPTH, &depth);
	if (depth) {
		return depth == 16 && fourcc == DRM_FORMAT_RGB565;
	}
	return drm->base.traits.slow_bus && drm_pipe_format_index(&drm->pipe, fourcc) == 0;
}

/* 0, or an errno value with the failure set. */
static int make_buffers(struct drm_output *drm, uint32_t fourcc, struct failure *failure) {
	struct drm_pipe *pipe = &drm->pipe;
	const struct framebuffer *layout = &drm->base.framebuffer;
	bool has_buffer = drm_buffer_init(&drm->buffers[0], pipe->card, layout, fourcc);
	if (!has_buffer || !pipe->commits->test(pipe, drm->buffers[0].id)) {
		int error = errno;
		failure_from_errno(failure, has_buffer ? "set the mode of" : "get a buffer for",
		                   drm->base.name);
		drm_buffer_finish(&drm->buffers[0], pipe->card);
		return error;
	}
	/*
	 * A display that keeps a copy never shows the buffer while it is drawn in, so one is enough.
	 * A small pool of contiguous memory may have no room for a second.
	 */
	drm->base.double_buffered = !drm->request->options->direct && !drm->base.traits.keeps_copy &&
	                            drm_buffer_init(&drm->buffers[1], pipe->card, layout, fourcc);
	drm_output_select_back_buffer(drm);
	return 0;
}

/* --format picks the depth. Its order of channels then overrules what the driver believes. */
static bool lay_out(struct drm_output *drm, const struct scanout_format *candidate) {
	struct output_request *request = drm->request;
	struct framebuffer *layout = &drm->base.framebuffer;
	*layout =
		(struct framebuffer){.width = drm->pipe.mode.hdisplay, .height = drm->pipe.mode.vdisplay};
	format_parse(candidate->name, &layout->format);
	if (drm_pipe_format_index(&drm->pipe, candidate->fourcc) < 0 ||
	    (request->format && request->format->bits != layout->format.bits)) {
		return false;
	}
	layout->format = request->format ? *request->format : layout->format;
	layout->stride_bytes = request->options->stride_bytes
	                           ? request->options->stride_bytes
	                           : format_row_bytes(&layout->format, layout->width);
	return output_check_layout(request, layout, drm->base.name);
}

/* 0, or the errno value of the last format that was tried, or -1 if none could be. */
static int try_formats(struct drm_output *drm) {
	int error = -1;
	for (int pass = 0; pass < 2 && error; pass++) {
		for (size_t i = 0; i < ARRAY_LENGTH(scanout_formats) && error; i++) {
			const struct scanout_format *candidate = &scanout_formats[i];
			bool goes_first =
				!drm->request->options->direct && is_panels_own(drm, candidate->fourcc);
			if (goes_first == (pass == 0) && lay_out(drm, candidate)) {
				error = make_buffers(drm, candidate->fourcc, &drm->request->failure);
			}
		}
	}
	return error;
}

/* Goes down the modes for as long as the driver refuses them. */
static bool try_modes(struct drm_output *drm, const drmModeConnector *connector,
                      uint32_t *refused_clock_khz) {
	struct output_request *request = drm->request;
	const drmModeModeInfo *mode;
	while ((mode = drm_mode_choose(connector, request->options, *refused_clock_khz))) {
		drm->pipe.mode = *mode;
		int error = try_formats(drm);
		if (!error) {
			return true;
		}
		if (!drm_is_refusal(error) || !mode->clock) {
			return failure_set(
				&request->failure, FAILURE_UNUSABLE, "%s takes no pixels %s", drm->base.name,
				request->format ? "of that depth; leave --format out" : "of a known format");
		}
		*refused_clock_khz = mode->clock;
	}
	return failure_set(&request->failure, FAILURE_UNUSABLE, "%s refuses each of its modes",
	                   drm->base.name);
}

bool drm_output_set_up(struct drm_output *drm, const drmModeConnector *connector) {
	struct output_request *request = drm->request;
	struct drm_pipe *pipe = &drm->pipe;
	struct last_connector chosen = {pipe->card, pipe->connector};
	if (request->last.card == chosen.card && request->last.id == chosen.id) {
		chosen = request->last;
		/* If this attempt fails too, the next starts again with the best mode. */
		request->last.refused_clock_khz = 0;
	}
	drm_pipe_spare_others(pipe);
	if (!try_modes(drm, connector, &chosen.refused_clock_khz)) {
		return false;
	}
	if (chosen.refused_clock_khz) {
		const drmModeModeInfo *best = drm_mode_choose(connector, request->options, 0);
		log_warning("%s refused %ux%u@%.0f, so it gets a lesser mode", drm->base.name,
		            best->hdisplay, best->vdisplay, drm_mode_refresh_hz(best));
	}
	drm->base.refresh_hz = drm_mode_refresh_hz(&pipe->mode);
	drm_card_ref(chosen.card);
	output_forget_card(request);
	request->last = chosen;
	return true;
}
