#pragma once

#include <stdbool.h>
#include <stdint.h>

enum color_model {
	COLOR_RGB,
	COLOR_GRAY,
	COLOR_MONO,
};

struct channel {
	uint8_t shift, bits;
};

/* How a device stores a pixel: as a little-endian word, in which spare bits are set. */
struct pixel_format {
	enum color_model model;
	int bits; /* 1, 8, 16, 24 or 32. */
	struct channel red, green, blue;
	bool msb_first, one_is_black; /* For COLOR_MONO. */
};

#define FORMAT_XRGB8888 ((struct pixel_format){COLOR_RGB, 32, {16, 8}, {8, 8}, {0, 8}})

#define FORMAT_NAMES \
	"xrgb8888, xbgr8888, rgb888, bgr888, rgb565, bgr565, rgb332, gray8, mono or mono-msb"

bool format_parse(const char *name, struct pixel_format *format);

/* "other" for a layout that a driver reported and that has no name here. */
const char *format_name(const struct pixel_format *format);

/* Whether it is xrgb8888, which the rasterizer draws in. */
bool format_is_native(const struct pixel_format *format);

static inline int format_row_bytes(const struct pixel_format *format, int width) {
	return (width * format->bits + 7) / 8;
}
