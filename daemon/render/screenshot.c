#include "render/screenshot.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "images/png_encoder.h"
#include "render/compose.h"
#include "render/refresh.h"

struct screenshot {
	struct view *view;
	struct screenshot_request request;
	struct bands bands;
	struct surface copy;     /* With no pixels, each band is encoded as it is composed. */
	struct surface strip;    /* Its rows are taken from the top, one by one. */
	int repeats_left;        /* Of `row`. */
	struct png_encoder *png; /* NULL for raw pixels. */
	struct buffer bytes;
	size_t row_bytes;
	uint8_t row[];
};

/* A copy is worth its memory where encoding takes longer than composing, and memory is plenty. */
static bool make_copy(struct screenshot *shot) {
	const struct screenshot_request *request = &shot->request;
	struct budget *budget = shot->view->resources->budget;
	struct box area = request->convert ? request->size : request->box;
	size_t bytes = box_area(area) * sizeof(uint32_t);
	bool is_slow = request->format == SHOT_PNG || request->scale > 1;
	if (request->convert || (is_slow && budget->used_bytes + 4 * bytes < budget->limit_bytes)) {
		shot->copy = (struct surface){budget_alloc(budget, bytes), box_width(area), area};
	}
	return shot->copy.pixels || !request->convert;
}

struct screenshot *screenshot_create(struct view *view, struct screenshot_request request,
                                     struct error *error) {
	struct budget *budget = view->resources->budget;
	int width = box_width(request.box) * request.scale,
		height = box_height(request.box) * request.scale;
	struct screenshot *shot = budget_alloc(budget, sizeof *shot + (size_t)width * 3);
	if (!shot) {
		error_no_memory(error);
		return NULL;
	}
	*shot =
		(struct screenshot){.view = view,
	                        .request = request,
	                        .bands = view_bands(view, request.convert ? view->screen : request.box),
	                        .bytes = budget_buffer(budget),
	                        .row_bytes = (size_t)width * 3};
	if (!(make_copy(shot) || error_no_memory(error)) ||
	    (request.format == SHOT_PNG &&
	     !(shot->png = png_encoder_create(budget, &shot->bytes, width, height, error)))) {
		screenshot_destroy(shot);
		return NULL;
	}
	return shot;
}

void screenshot_destroy(struct screenshot *shot) {
	if (shot) {
		png_encoder_destroy(shot->png);
		buffer_finish(&shot->bytes);
		budget_free(shot->copy.pixels);
		budget_free(shot);
	}
}

/* False when there are no more. */
static bool next_row(struct screenshot *shot) {
	struct surface *strip = &shot->strip;
	if (box_empty(strip->area)) {
		if (!bands_left(&shot->bands)) {
			return false;
		}
		*strip = view_compose(shot->view, bands_take(&shot->bands));
		bands_lap(&shot->bands);
	}
	uint8_t *out = shot->row;
	for (int x = 0; x < box_width(strip->area); x++) {
		uint32_t pixel = strip->pixels[x];
		for (int i = 0; i < shot->request.scale; i++, out += 3) {
			out[0] = pixel >> 16;
			out[1] = pixel >> 8;
			out[2] = pixel;
		}
	}
	if (++strip->area.y0 < strip->area.y1) {
		strip->pixels += strip->stride_pixels;
	}
	shot->repeats_left = shot->request.scale;
	return true;
}

static enum progress encode_rows(struct screenshot *shot, double deadline) {
	while (shot->repeats_left || next_row(shot)) {
		shot->repeats_left--;
		if (!shot->png) {
			buffer_append(&shot->bytes, shot->row, shot->row_bytes);
		} else if (!png_encoder_add_row(shot->png, shot->row)) {
			return PROGRESS_FAILED;
		}
		if (clock_now() > deadline) {
			return PROGRESS_MORE;
		}
	}
	return PROGRESS_DONE;
}

static enum progress copy_bands(struct screenshot *shot, double deadline) {
	while (bands_left(&shot->bands)) {
		struct surface band = view_compose(shot->view, bands_take(&shot->bands));
		if (shot->request.convert) {
			shot->request.convert(shot->request.data, &band, &shot->copy);
		} else {
			surface_copy(&shot->copy, &band);
		}
		if (bands_lap(&shot->bands) > deadline && bands_left(&shot->bands)) {
			return PROGRESS_MORE;
		}
	}
	shot->strip = surface_window(&shot->copy, shot->request.box);
	return PROGRESS_DONE;
}

enum progress screenshot_advance(struct screenshot *shot, double deadline) {
	if (shot->copy.pixels && bands_left(&shot->bands) &&
	    copy_bands(shot, deadline) == PROGRESS_MORE) {
		return PROGRESS_MORE;
	}
	enum progress progress = encode_rows(shot, deadline);
	return shot->bytes.failed ? PROGRESS_FAILED : progress;
}

bool screenshot_needs_view(const struct screenshot *shot) {
	return !shot->copy.pixels || bands_left(&shot->bands);
}

struct buffer *screenshot_bytes(struct screenshot *shot) {
	return &shot->bytes;
}

static bool write_file(const char *path, const struct buffer *bytes) {
	FILE *file = fopen(path, "we");
	if (!file) {
		return false;
	}
	bool written = fwrite(bytes->data, 1, bytes->length, file) == bytes->length;
	return fclose(file) == 0 && written;
}

bool screenshot_save(struct view *view, const char *path) {
	view_conceal(view, true);
	view_advance(view, scene_clock_now(view->resources->clock));
	view_refresh(view, NEVER);
	struct error error;
	struct screenshot *shot =
		screenshot_create(view, (struct screenshot_request){view->screen, 1, SHOT_PNG}, &error);
	errno = ENOMEM;
	bool saved =
		shot && screenshot_advance(shot, NEVER) == PROGRESS_DONE && write_file(path, &shot->bytes);
	if (!saved) {
		log_error("cannot write the screenshot %s: %s", path,
		          shot ? strerror(errno) : error.message);
	}
	screenshot_destroy(shot);
	return saved;
}
