#pragma once

#include "raster/region.h"
#include "raster/surface.h"

struct event_base;

enum output_kind {
	OUTPUT_AUTO,
	OUTPUT_DRM,
	OUTPUT_FBDEV,
	OUTPUT_HEADLESS,
	OUTPUT_FILE,
};

enum dither {
	DITHER_AUTO, /* Ordered below 24 bits. */
	DITHER_ORDERED,
	DITHER_NONE,
};

struct display_options {
	enum output_kind kind;
	const char *device; /* A path or a connector's name; NULL to look for one. */
	int width, height;  /* 0 when not chosen. */
	const char *format; /* NULL when not chosen. */
	int stride_bytes;   /* 0 when not chosen. */
	int rotation;       /* Degrees, or -1 for the panel's own. */
	enum dither dither;
	bool mono, direct;
	bool no_vt; /* Leave the console as it is. */
};

/* Such a display never touches a VT or an input device. */
static inline bool display_is_virtual(const struct display_options *options) {
	return options->kind == OUTPUT_HEADLESS || options->kind == OUTPUT_FILE;
}

struct display_info {
	int width, height; /* Of the picture, so after rotation. */
	int rotation;
	double refresh_hz;
	const char *output, *format;
	bool mono;      /* Black and white alone can be shown. */
	bool connected; /* There is a device to show frames on. */
	bool active;    /* Our VT is the one in front, or there are no VTs. */
	bool power;
	double brightness;
};

/* Called from the event loop, never from inside a display_ function. */
struct display_listener {
	/* The info changed, or the screen lost its picture. Any open frame is void: repaint it all. */
	void (*changed)(void *data);
	/* The last frame is on the screen, and another may begin. */
	void (*presented)(void *data);
};

/* The screen, across the comings and goings of the devices that show it. */
struct display;

/* False, with the reason logged, if they are wrong on any machine. */
bool display_check_options(const struct display_options *options);

/* Takes checked options. NULL, with the reason logged, if they can never work here. */
struct display *display_create(struct event_base *loop, const struct display_options *options,
                               const struct display_listener *listener, void *data);

/* The console comes back, unless `keep` leaves the picture up. */
void display_destroy(struct display *display, bool keep);

const struct display_info *display_info(const struct display *display);

/* Whether frames reach anyone's eyes. While they don't, none may begin. */
static inline bool display_visible(const struct display_info *info) {
	return info->connected && info->active && info->power;
}

/*
 * A frame: begin, write every pixel of `repaint` in strips, and end. The loop may run in between.
 * `repaint` is `damage` plus whatever else this buffer has missed; it is empty with --direct.
 * Once `presented` or `changed` has been called, the next frame may begin.
 */
void display_begin_frame(struct display *display, const struct region *damage,
                         struct region *repaint);
void display_write(struct display *display, const struct surface *strip);
void display_end_frame(struct display *display);

/* With --direct, the scanout buffer, good until `changed`. NULL while there is none. */
const struct surface *display_direct_surface(struct display *display);

/* `changed` follows, unless it is so already. */
void display_set_power(struct display *display, bool on);
void display_set_brightness(struct display *display, double brightness);

/* Lists the cards and framebuffers on standard output. The exit status: 0 if one can be used. */
int display_probe(void);
