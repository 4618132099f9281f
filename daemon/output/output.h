#pragma once

#include "output/failure.h"
#include "output/framebuffer.h"
#include "output/panel.h"
#include "output/port.h"
#include "output/seat.h"
#include "raster/region.h"

#define OUTPUT_DEFAULT_WIDTH 1280
#define OUTPUT_DEFAULT_HEIGHT 720
#define OUTPUT_DEFAULT_HZ 60

#define DRM_DEVICES "/dev/dri/card[0-9]*"
#define FBDEV_DEVICES "/dev/fb[0-9]*"

/*
 * One open device, at one size and format. When those change, it is closed and opened again.
 * Opening it changes nothing that can be seen: the first frame does.
 */
struct output {
	const struct output_interface *interface;
	struct framebuffer framebuffer; /* Where the next frame goes. No pixels if nobody looks. */
	bool double_buffered;           /* That buffer has missed the last frame. */
	double refresh_hz;
	int rotation;       /* What the panel's mounting calls for. */
	bool shows_console; /* VTs take turns on it. */
	bool was_off;       /* It is known to have been off when it was resumed. */
	struct panel_traits traits;
	struct port port;
	char name[96];
};

enum output_status {
	OUTPUT_FAILED,
	OUTPUT_DONE,
	OUTPUT_PENDING, /* The listener's `done` follows. Until then, only `wait` may be called. */
};

/* Failure, with the reason logged, means that the output is to be closed. */
struct output_interface {
	const char *name;
	/* The memory is the device's own: the console draws in it too, and it outlives the daemon. */
	bool shares_memory;
	void (*destroy)(struct output *output);
	/* Shows the frame, and turns the display on if it is off. `damage` is on the panel. */
	enum output_status (*present)(struct output *output, const struct region *damage);

	/* The rest are optional. */

	enum output_status (*power_off)(struct output *output);
	/* Blocks until no other thread works for this output. */
	void (*wait)(struct output *output);
	/* Whether the device is still there, and as it was when opened. */
	bool (*check)(struct output *output);
	/* Takes the device: after it is opened, and when our VT returns. */
	bool (*resume)(struct output *output);
	/* Leaves the device to its next user, who expects it to be on. */
	void (*suspend)(struct output *output);
};

struct output_listener {
	void (*done)(struct output_listener *listener, bool succeeded);
	void (*request_check)(struct output_listener *listener);
};

/* What one screen asks for, and what its attempts so far have found out. */
struct output_request {
	struct seat *seat;
	struct seat_screen *screen;
	const struct display_options *options;
	const struct pixel_format *format; /* NULL when not chosen. */
	struct output_listener *listener;
	bool probe; /* Ask the monitors again, which is slow and can make them blink. */
	struct failure failure;

	/* The connector that was opened last. */
	struct last_connector {
		/* It stays open with no monitor, or else the console would light one that is plugged in. */
		struct drm_card *card;
		uint32_t id;
		uint32_t refused_clock_khz; /* Only slower modes are tried. 0 if none was refused. */
	} last;
};

/*
 * Opens the best output there is or, if the screen has one, only a better one. NULL if there is
 * none, with the request's failure set.
 */
struct output *output_open(struct output_request *request);

/* The same for each kind. `path` and `connector` are NULL to take any. */
struct output *headless_open(struct output_request *request);
struct output *file_open(struct output_request *request);
struct output *fbdev_open(struct output_request *request, const char *path);
struct output *drm_open(struct output_request *request, const char *path, const char *connector);

/* Closes the card of the request's last connector. */
void output_forget_card(struct output_request *request);

/* What the options alone describe, with no pixels. */
struct framebuffer output_requested_layout(const struct output_request *request);
double output_requested_hz(const struct output_request *request);

/* Sets the request's failure unless the stride holds a row, and any --direct is possible. */
bool output_check_layout(struct output_request *request, const struct framebuffer *layout,
                         const char *name);
