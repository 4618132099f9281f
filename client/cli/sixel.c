/* Sixels: bands six pixels high, each drawn once for each colour of a palette that it uses. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/cli/graphics.h"
#include "protocol/macros.h"

#define COLOR_COUNT 256
#define BAND_ROWS 6
#define BIN_COUNT (1 << 15)
#define EMPTY_SIXEL '?'

/* The pixels whose colours agree in the top five bits of each channel. */
struct bin {
	uint64_t sums[3];
	uint32_t count;
	int mean[3];
	int distance;  /* Squared, to the nearest colour of the palette so far. */
	uint8_t color; /* That colour's number. */
};

struct image {
	int width, height;
	uint16_t *pixels; /* The bin of each. */
	struct bin *bins;
	uint8_t *band; /* For each colour, the bits of each column. */
};

PRINTF_LIKE(2, 3) static void put(struct buffer *out, const char *format, ...) {
	char text[64];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	buffer_append_text(out, text);
}

static void fill_bins(struct image *image, const struct picture *picture) {
	uint16_t *pixel = image->pixels;
	for (int y = 0; y < image->height; y++) {
		for (int x = 0; x < image->width; x++, pixel++) {
			uint32_t rgb = picture_average(picture, x, y, image->width, image->height);
			*pixel = (rgb >> 9 & 0x7c00) | (rgb >> 6 & 0x3e0) | (rgb >> 3 & 0x1f);
			struct bin *bin = &image->bins[*pixel];
			bin->count++;
			for (int channel = 0; channel < 3; channel++) {
				bin->sums[channel] += rgb >> (16 - 8 * channel) & 0xff;
			}
		}
	}
	for (struct bin *bin = image->bins; bin < image->bins + BIN_COUNT; bin++) {
		bin->distance = 3 * 256 * 256;
		for (int channel = 0; bin->count && channel < 3; channel++) {
			bin->mean[channel] = (int)((bin->sums[channel] + bin->count / 2) / bin->count);
		}
	}
}

/* The bin whose pixels are, all together, furthest from the palette. NULL if none is off at all. */
static const struct bin *find_worst(const struct image *image) {
	const struct bin *worst = NULL;
	uint64_t most = 0;
	for (const struct bin *bin = image->bins; bin < image->bins + BIN_COUNT; bin++) {
		if ((uint64_t)bin->count * bin->distance > most) {
			most = (uint64_t)bin->count * bin->distance;
			worst = bin;
		}
	}
	return worst;
}

/* A dashboard's flat colours come first, so they are exact and need no dithering. */
static void put_palette(struct buffer *out, struct image *image) {
	const struct bin *chosen;
	for (int color = 0; color < COLOR_COUNT && (chosen = find_worst(image)); color++) {
		put(out, "#%d;2", color);
		for (int channel = 0; channel < 3; channel++) {
			put(out, ";%d", (chosen->mean[channel] * 100 + 127) / 255);
		}
		for (struct bin *bin = image->bins; bin < image->bins + BIN_COUNT; bin++) {
			int distance = 0;
			for (int channel = 0; bin->count && channel < 3; channel++) {
				int difference = bin->mean[channel] - chosen->mean[channel];
				distance += difference * difference;
			}
			if (distance < bin->distance) {
				bin->distance = distance;
				bin->color = color;
			}
		}
	}
}

static void put_runs(struct buffer *out, const uint8_t *bits, int count) {
	for (int start = 0, end; start < count; start = end) {
		for (end = start; end < count && bits[end] == bits[start];) {
			end++;
		}
		char sixel = (char)(EMPTY_SIXEL + bits[start]);
		if (end - start > 3) {
			put(out, "!%d%c", end - start, sixel);
		} else {
			buffer_append(out, (char[]){sixel, sixel, sixel}, end - start);
		}
	}
}

static void put_band(struct buffer *out, const struct image *image, int top) {
	int lengths[COLOR_COUNT] = {0};
	for (int row = 0; row < MIN(BAND_ROWS, image->height - top); row++) {
		const uint16_t *pixels = image->pixels + (size_t)(top + row) * image->width;
		for (int x = 0; x < image->width; x++) {
			int color = image->bins[pixels[x]].color;
			image->band[(size_t)color * image->width + x] |= 1 << row;
			lengths[color] = MAX(lengths[color], x + 1);
		}
	}
	for (int color = 0; color < COLOR_COUNT; color++) {
		uint8_t *bits = image->band + (size_t)color * image->width;
		if (lengths[color]) {
			put(out, "#%d", color);
			put_runs(out, bits, lengths[color]);
			buffer_append_text(out, "$");
			memset(bits, 0, lengths[color]);
		}
	}
}

static int room(int cells, int cell_pixels, int most) {
	return most ? MIN(cells * cell_pixels, most) : cells * cell_pixels;
}

void graphics_draw_sixels(struct buffer *out, const struct picture *picture,
                          const struct terminal *terminal) {
	/* Terminals differ by a row in where they leave the cursor, and nothing must scroll. */
	double across = room(terminal->columns, terminal->cell_width, terminal->most_sixel_width);
	double down =
		room(MAX(terminal->rows - 2, 1), terminal->cell_height, terminal->most_sixel_height);
	double scale = MIN(MIN(across / picture->width, down / picture->height), 1);
	struct image image = {MAX((int)(picture->width * scale + 0.5), 1),
	                      MAX((int)(picture->height * scale + 0.5), 1)};
	image.pixels = calloc((size_t)image.width * image.height, sizeof *image.pixels);
	image.bins = calloc(BIN_COUNT, sizeof *image.bins);
	image.band = calloc(COLOR_COUNT, image.width);
	if (image.pixels && image.bins && image.band) {
		fill_bins(&image, picture);
		put(out, "\033P0;1q\"1;1;%d;%d", image.width, image.height);
		put_palette(out, &image);
		for (int top = 0; top < image.height; top += BAND_ROWS) {
			buffer_append_text(out, top ? "-" : "");
			put_band(out, &image, top);
		}
		buffer_append_text(out, "\033\\\n");
	} else {
		out->failed = true;
	}
	free(image.pixels);
	free(image.bins);
	free(image.band);
}
