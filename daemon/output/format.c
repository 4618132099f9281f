#include "output/format.h"

#include <strings.h>

#include "protocol/macros.h"

static const struct {
	const char *name;
	struct pixel_format format;
} formats[] = {
	{"xrgb8888", {COLOR_RGB, 32, {16, 8}, {8, 8}, {0, 8}}},
	{"xbgr8888", {COLOR_RGB, 32, {0, 8}, {8, 8}, {16, 8}}},
	{"rgb888", {COLOR_RGB, 24, {16, 8}, {8, 8}, {0, 8}}},
	{"bgr888", {COLOR_RGB, 24, {0, 8}, {8, 8}, {16, 8}}},
	{"rgb565", {COLOR_RGB, 16, {11, 5}, {5, 6}, {0, 5}}},
	{"bgr565", {COLOR_RGB, 16, {0, 5}, {5, 6}, {11, 5}}},
	{"rgb332", {COLOR_RGB, 8, {5, 3}, {2, 3}, {0, 2}}},
	{"gray8", {COLOR_GRAY, 8}},
	{"mono", {COLOR_MONO, 1}},
	{"mono-msb", {COLOR_MONO, 1, .msb_first = true}},
};

static bool channels_equal(struct channel a, struct channel b) {
	return a.shift == b.shift && a.bits == b.bits;
}

static bool layouts_equal(const struct pixel_format *a, const struct pixel_format *b) {
	return a->model == b->model && a->bits == b->bits && a->msb_first == b->msb_first &&
	       channels_equal(a->red, b->red) && channels_equal(a->green, b->green) &&
	       channels_equal(a->blue, b->blue);
}

bool format_parse(const char *name, struct pixel_format *format) {
	for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
		if (strcasecmp(name, formats[i].name) == 0) {
			*format = formats[i].format;
			return true;
		}
	}
	return false;
}

const char *format_name(const struct pixel_format *format) {
	for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
		if (layouts_equal(format, &formats[i].format)) {
			return formats[i].name;
		}
	}
	return "other";
}

bool format_is_native(const struct pixel_format *format) {
	return layouts_equal(format, &FORMAT_XRGB8888);
}
