#pragma once

#include "raster/palette.h"

#define MAX_SCREENS 8

enum output_kind {
	OUTPUT_AUTO,
	OUTPUT_DRM,
	OUTPUT_FBDEV,
	OUTPUT_HEADLESS,
	OUTPUT_FILE,
};

enum dither {
	DITHER_AUTO, /* Ordered below 24 bits. With few inks, error diffusion for pictures. */
	DITHER_ORDERED,
	DITHER_NONE,
};

/* What the command line says about one screen. A number is 0, and a string NULL, if not chosen. */
struct display_options {
	enum output_kind kind;
	const char *device; /* A path, or a connector's name. */
	int width, height;
	double refresh_hz, max_fps;
	const char *format;
	int stride_bytes;
	int rotation; /* Degrees, or -1 for the panel's own. */
	enum dither dither;
	struct palette palette;        /* It has no inks if none was chosen. */
	const char *touch, *backlight; /* A device's name or path, or "none". */
	bool mono, paper, direct;
	bool no_vt; /* Leave the console as it is. */
};

/* Such a display never touches a VT or an input device. */
static inline bool display_is_virtual(const struct display_options *options) {
	return options->kind == OUTPUT_HEADLESS || options->kind == OUTPUT_FILE;
}
