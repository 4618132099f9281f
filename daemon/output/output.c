#include "output/output.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "output/drm/card.h"
#include "output/fbdev/device.h"

struct framebuffer output_requested_layout(const struct output_request *request) {
	const struct display_options *options = request->options;
	struct framebuffer layout = {
		.width = options->width ? options->width : OUTPUT_DEFAULT_WIDTH,
		.height = options->height ? options->height : OUTPUT_DEFAULT_HEIGHT,
		.format = request->format ? *request->format : FORMAT_XRGB8888,
	};
	layout.stride_bytes = options->stride_bytes ? options->stride_bytes
	                                            : format_row_bytes(&layout.format, layout.width);
	return layout;
}

double output_requested_hz(const struct output_request *request) {
	return request->options->refresh_hz > 0 ? request->options->refresh_hz : OUTPUT_DEFAULT_HZ;
}

bool output_check_layout(struct output_request *request, const struct framebuffer *layout,
                         const char *name) {
	size_t row_bytes = format_row_bytes(&layout->format, layout->width);
	if (layout->stride_bytes < row_bytes) {
		return failure_set(&request->failure, FAILURE_UNUSABLE,
		                   "%s: a stride of %zu is too short: %d pixels of %s take %zu bytes", name,
		                   layout->stride_bytes, layout->width, format_name(&layout->format),
		                   row_bytes);
	}
	if (request->options->direct &&
	    (!format_is_native(&layout->format) || layout->stride_bytes % 4)) {
		return failure_set(&request->failure, FAILURE_UNUSABLE,
		                   "--direct needs xrgb8888 with a stride that 4 divides, but %s has %s "
		                   "with a stride of %zu; leave --direct out",
		                   name, format_name(&layout->format), layout->stride_bytes);
	}
	return true;
}

static bool is_current(const struct output_request *request, const char *path) {
	return request->screen->output && strcmp(request->screen->output->name, path) == 0;
}

static struct output *find_framebuffer(struct output_request *request) {
	/* A card that is busy or has no monitor lets its fbdev be opened, and shows none of it. */
	bool card_refused = request->failure.kind > FAILURE_ABSENT;
	struct output *output = NULL;
	glob_t devices = {0};
	glob(FBDEV_DEVICES, 0, NULL, &devices);
	for (size_t i = 0; i < devices.gl_pathc && !output; i++) {
		const char *path = devices.gl_pathv[i];
		if (is_current(request, path)) {
			break;
		}
		if (!seat_is_reserved(request->seat, request->screen, path) &&
		    (!card_refused || !fbdev_is_emulated(path))) {
			output = fbdev_open(request, path);
		}
	}
	globfree(&devices);
	return output;
}

static struct output *open_any(struct output_request *request) {
	const char *device = request->options->device;
	const struct output *current = request->screen->output;
	struct output *output;
	switch (request->options->kind) {
	case OUTPUT_HEADLESS:
		return current ? NULL : headless_open(request);
	case OUTPUT_FILE:
		return current ? NULL : file_open(request);
	case OUTPUT_FBDEV:
		return !device ? find_framebuffer(request) : current ? NULL : fbdev_open(request, device);
	case OUTPUT_DRM:
		return !device || strchr(device, '/') ? drm_open(request, device, NULL)
		       : current                      ? NULL
		                                      : drm_open(request, NULL, device);
	default:
		output = drm_open(request, NULL, NULL);
		return output || (current && !current->port.is_framebuffer) ? output
		                                                            : find_framebuffer(request);
	}
}

struct output *output_open(struct output_request *request) {
	request->failure = (struct failure){0};
	struct output *output = open_any(request);
	if (!output) {
		enum output_kind kind = request->options->kind;
		failure_set(&request->failure, FAILURE_ABSENT, "there is no %s",
		            kind == OUTPUT_DRM     ? "/dev/dri/card*"
		            : kind == OUTPUT_FBDEV ? "/dev/fb*"
		                                   : "/dev/dri/card* or /dev/fb*");
	}
	return output;
}

void output_forget_card(struct output_request *request) {
	drm_card_unref(request->last.card);
	request->last = (struct last_connector){0};
}
