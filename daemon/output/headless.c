#include <stdlib.h>

#include "output/output.h"

static void headless_destroy(struct output *output) {
	free(output->framebuffer.pixels);
	free(output);
}

static enum output_status headless_present(struct output *output, const struct region *damage) {
	return OUTPUT_DONE;
}

static const struct output_interface headless_interface = {
	.name = "headless",
	.destroy = headless_destroy,
	.present = headless_present,
};

struct output *headless_open(struct output_request *request) {
	struct framebuffer layout = output_requested_layout(request);
	if (!output_check_layout(request, &layout, "headless")) {
		return NULL;
	}
	/* Only with --direct does anyone read the pixels back. */
	bool needs_pixels = request->options->direct;
	struct output *output = malloc(sizeof *output);
	if (!output ||
	    (needs_pixels && !(layout.pixels = calloc(layout.height, layout.stride_bytes)))) {
		failure_from_errno(&request->failure, "allocate", "the screen");
		free(output);
		return NULL;
	}
	*output = (struct output){&headless_interface, layout,
	                          .refresh_hz = output_requested_hz(request), .name = "headless"};
	return output;
}
