#include "render/screenshot.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"

struct screenshot {
	struct scene *scene;
	int scale;
	struct bands bands;
	struct surface strip; /* Its rows are taken from the top, one by one. */
	int repeats_left;     /* Of `row`. */
	png_structp png;      /* NULL for raw pixels. */
	png_infop info;
	struct buffer bytes;
	size_t row_bytes;
	uint8_t row[];
};

static void *allocate_for_png(png_structp png, png_alloc_size_t bytes) {
	return budget_alloc(png_get_mem_ptr(png), bytes);
}

static void free_for_png(png_structp png, void *block) {
	budget_free(block);
}

static void handle_png_error(png_structp png, const char *message) {
	png_longjmp(png, 1);
}

static void ignore_png_warning(png_structp png, const char *message) {
}

static void take_png_bytes(png_structp png, uint8_t *bytes, size_t count) {
	buffer_append(png_get_io_ptr(png), bytes, count);
}

static bool start_png(struct screenshot *shot, int width, int height) {
	shot->png =
		png_create_write_struct_2(PNG_LIBPNG_VER_STRING, NULL, handle_png_error, ignore_png_warning,
	                              shot->scene->resources.budget, allocate_for_png, free_for_png);
	if (!shot->png || !(shot->info = png_create_info_struct(shot->png))) {
		return false;
	}
	if (setjmp(png_jmpbuf(shot->png))) {
		return false;
	}
	png_set_write_fn(shot->png, &shot->bytes, take_png_bytes, NULL);
	png_set_IHDR(shot->png, shot->info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
	             PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
	/* Screens are flat colour and gradients, where these lose little and are much quicker. */
	png_set_filter(shot->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
	png_set_compression_level(shot->png, 4);
	png_write_info(shot->png, shot->info);
	return true;
}

struct screenshot *screenshot_create(struct scene *scene, struct box box, int scale,
                                     enum shot_format format) {
	size_t row_bytes = (size_t)box_width(box) * scale * 3;
	struct screenshot *shot = budget_alloc(scene->resources.budget, sizeof *shot + row_bytes);
	if (!shot) {
		return NULL;
	}
	*shot = (struct screenshot){.scene = scene,
	                            .scale = scale,
	                            .bands = scene_bands(scene, box),
	                            .bytes = budget_buffer(scene->resources.budget),
	                            .row_bytes = row_bytes};
	if (format == SHOT_PNG && !start_png(shot, box_width(box) * scale, box_height(box) * scale)) {
		screenshot_destroy(shot);
		return NULL;
	}
	return shot;
}

void screenshot_destroy(struct screenshot *shot) {
	if (shot) {
		png_destroy_write_struct(&shot->png, &shot->info);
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
		*strip = scene_compose(shot->scene, bands_take(&shot->bands));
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
		if (shot->png) {
			png_write_row(shot->png, shot->row);
		} else {
			buffer_append(&shot->bytes, shot->row, shot->row_bytes);
		}
		if (clock_now() > deadline) {
			return PROGRESS_MORE;
		}
	}
	if (shot->png) {
		png_write_end(shot->png, NULL);
	}
	return PROGRESS_DONE;
}

enum progress screenshot_advance(struct screenshot *shot, double deadline) {
	if (shot->png) {
		if (setjmp(png_jmpbuf(shot->png))) {
			return PROGRESS_FAILED;
		}
	}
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

bool screenshot_save(struct scene *scene, const char *path) {
	scene_advance(scene, clock_now(), true);
	scene_settle(scene, NEVER);
	struct screenshot *shot = screenshot_create(scene, scene->resources.screen, 1, SHOT_PNG);
	errno = ENOMEM;
	bool saved =
		shot && screenshot_advance(shot, NEVER) == PROGRESS_DONE && write_file(path, &shot->bytes);
	if (!saved) {
		log_error("cannot write the screenshot %s: %s", path, strerror(errno));
	}
	screenshot_destroy(shot);
	return saved;
}
