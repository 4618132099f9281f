#pragma once

#include "output/display_options.h"
#include "output/framebuffer.h"
#include "output/port.h"
#include "raster/region.h"
#include "raster/surface.h"

struct seat;

struct display_info {
	int width, height; /* Of the picture, so after rotation. */
	int rotation;
	double refresh_hz;
	const char *output, *format;
	bool mono;                     /* It has only a few inks, so text is fitted to whole pixels. */
	const struct palette *palette; /* Those inks, or NULL. */
	bool paper;                    /* It is electronic paper. */
	struct port port;              /* Of the device that shows it, or that did last. */
	bool connected;                /* There is a device to show frames on. */
	bool active;                   /* No other VT has its device. */
	bool owned; /* It has a device, or has lost one that no other program has taken since. */
	bool started;
	bool power;
	double brightness;
	struct pixel_format pixel_format;
	struct conversion conversion;
};

/* Called from the event loop, never from inside a display_ function. */
struct display_listener {
	/* The info changed, or the screen lost its picture. Any open frame is void: repaint it all. */
	void (*changed)(void *data);
	/* The last frame is on the screen, and another may begin. */
	void (*presented)(void *data);
};

/* One screen. It lasts while the devices that show it are plugged in and out. */
struct display;

/* False, with the reason logged, if they are wrong on any machine. */
bool display_check_options(const struct display_options *options);

/*
 * For the seat's screen of that index, whose options have been checked. NULL, with the reason
 * logged, if they can never work here.
 */
struct display *display_create(struct seat *seat, int index,
                               const struct display_listener *listener, void *data);

/*
 * Until this is called, the display has its size but stays as it was found: unlit if it was so.
 * That leaves time to restore its power and brightness. Repaint it all afterwards.
 */
void display_start(struct display *display);

/* With `keep`, a framebuffer keeps its picture. */
void display_destroy(struct display *display, bool keep);

const struct display_info *display_info(const struct display *display);
const struct display_options *display_options(const struct display *display);

/* Whether a frame would be seen. While it would not, none may begin. */
static inline bool display_visible(const struct display_info *info) {
	return info->started && info->connected && info->active && info->power;
}

static inline bool display_is_dark(const struct display_info *info) {
	return !info->power || info->brightness == 0;
}

/*
 * A frame: begin, write every pixel of `repaint` in strips, and end. The loop may run in between.
 * `repaint` is `damage` plus whatever else this buffer has missed; it is empty with --direct.
 * Once `presented` or `changed` has been called, the next frame may begin.
 */
void display_begin_frame(struct display *display, const struct region *damage,
                         struct region *repaint);
void display_write(struct display *display, const struct mix *strip);

/* False if nothing was sent, because the panel is paper and has those pixels already. */
bool display_end_frame(struct display *display);

/* For the next frame, which must then repaint it all. */
void display_set_shift(struct display *display, struct offset shift);

/* With --direct, the scanout buffer, good until `changed`. NULL while there is none. */
const struct surface *display_direct_surface(struct display *display);

/* `changed` follows if the value is a new one. */
void display_set_power(struct display *display, bool on);
void display_set_brightness(struct display *display, double brightness);

/* Lists the cards and framebuffers on standard output. The exit status: 0 if one can be used. */
int display_probe(void);
