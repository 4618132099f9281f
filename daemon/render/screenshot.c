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
	int scale;
	struct bands bands;
	struct surface strip;    /* Its rows are taken from the top, one by one. */
	int repeats_left;        /* Of `row`. */
	struct png_encoder *png; /* NULL for raw pixels. */
	struct buffer bytes;
	size_t row_bytes;
	uint8_t row[];
};

struct screenshot *screenshot_create(struct view *view, struct box box, int scale,
                                     enum shot_format format, struct error *error) {
	size_t row_bytes = (size_t)box_width(box) * scale * 3;
	struct screenshot *shot = budget_alloc(view->resources->budget, sizeof *shot + row_bytes);
	if (!shot) {
		error_no_memory(error);
		return NULL;
	}
	*shot = (struct screenshot){.view = view,
	                            .scale = scale,
	                            .bands = view_bands(view, box),
	                            .bytes = budget_buffer(view->resources->budget),
	                            .row_bytes = row_bytes};
	if (format == SHOT_PNG &&
	    !(shot->png = png_encoder_create(view->resources->budget, &shot->bytes,
	                                     box_width(box) * scale, box_height(box) * scale, error))) {
		screenshot_destroy(shot);
		return NULL;
	}
	return shot;
}

void screenshot_destroy(struct screenshot *shot) {
	if (shot) {
		png_encoder_destroy(shot->png);
		buffer_finish(&shot->bytes);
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
		for (int i = 0; i < shot->scale; i++, out += 3) {
			out[0] = pixel >> 16;
			out[1] = pixel >> 8;
			out[2] = pixel;
		}
	}
	if (++strip->area.y0 < strip->area.y1) {
		strip->pixels += strip->stride_pixels;
	}
	shot->repeats_left = shot->scale;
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

enum progress screenshot_advance(struct screenshot *shot, double deadline) {
	enum progress progress = encode_rows(shot, deadline);
	return shot->bytes.failed ? PROGRESS_FAILED : progress;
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
	struct screenshot *shot = screenshot_create(view, view->screen, 1, SHOT_PNG, &error);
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
