#pragma once

#include "output/display.h"
#include "output/failure.h"
#include "output/framebuffer.h"

#define OUTPUT_DEFAULT_WIDTH 1280
#define OUTPUT_DEFAULT_HEIGHT 720
#define OUTPUT_DEFAULT_HZ 60

/* One open device, at one size and format. When those change, it is closed and opened again. */
struct output {
	const struct output_interface *interface;
	struct framebuffer framebuffer; /* Where the next frame goes. No pixels if nobody looks. */
	bool double_buffered;           /* That buffer has missed the last frame. */
	double refresh_hz;
	int rotation;       /* What the panel's mounting calls for. */
	bool shows_console; /* VTs take turns on it. */
	bool built_in;      /* The machine's backlight, if any, may be this one's. */
	char name[96];
};

enum present_result {
	PRESENT_FAILED,
	PRESENT_DONE,
	PRESENT_PENDING,     /* The listener's `presented` follows. */
	PRESENT_NEEDS_FLUSH, /* It is done once `flush` returns. */
};

/* Failure, with the reason logged, means that the output is to be closed. */
struct output_interface {
	const char *name;
	/* The memory is the device's own: the console draws in it too, and it outlives the daemon. */
	bool shares_memory;
	void (*destroy)(struct output *output);
	/* `damage` is in the panel's coordinates. */
	enum present_result (*present)(struct output *output, const struct region *damage);

	/* The rest are optional. None is called while a frame is on its way. */

	/* Blocks, and so runs on another thread. */
	bool (*flush)(struct output *output);
	/* Whether the device is still there, and as it was when opened. */
	bool (*check)(struct output *output);
	void (*set_power)(struct output *output, bool on);
	/* Lends the device to another VT, and takes it back. */
	void (*suspend)(struct output *output);
	bool (*resume)(struct output *output);
};

struct output_listener {
	void (*presented)(struct output_listener *listener, bool succeeded);
	/* Asks for a `check`. */
	void (*request_check)(struct output_listener *listener);
};

struct output_request {
	struct event_base *loop;
	const struct display_options *options;
	const struct pixel_format *format; /* NULL when not chosen. */
	struct output_listener *listener;
	bool probe; /* Ask the monitors again, which is slow and can make them blink. */
	struct failure failure;
};

/* Each returns NULL, with the request's failure set, if it can't. */
struct output *output_open(struct output_request *request);
struct output *headless_open(struct output_request *request);
struct output *file_open(struct output_request *request);
struct output *fbdev_open(struct output_request *request, const char *path);
struct output *drm_open(struct output_request *request, const char *path, const char *connector);

/* What the options alone describe, with no pixels. */
struct framebuffer output_requested_layout(const struct output_request *request);

/* Sets the request's failure unless the stride holds a row, and --direct is possible if asked for.
 */
bool output_check_layout(struct output_request *request, const struct framebuffer *layout,
                         const char *name);

#define DRM_DEVICES "/dev/dri/card[0-9]*"
#define FBDEV_DEVICES "/dev/fb[0-9]*"
