#pragma once

#include <stdbool.h>

struct display;
struct event_base;

enum input_kind {
	INPUT_DOWN,
	INPUT_MOVE,
	INPUT_UP,
	INPUT_KEY,
	INPUT_CANCEL, /* The touch ended without lifting: its device went, or another VT came. */
};

struct input_action {
	enum input_kind kind;
	double x, y;     /* Screen pixels, after calibration and rotation. */
	const char *key; /* For INPUT_KEY: the kernel's name in lower case, as in "enter". */
	int screen; /* The index of the display that was touched. 0 for a key. */
};

/*
 * The touch screens and absolute pointers of our displays, and with `keys` every keyboard, as they
 * come and go. On each display, one touch is followed at a time. Nothing is delivered while another VT is shown.
 */
struct input;

/* NULL when out of memory. */
struct input *input_create(struct event_base *loop, const struct display *display, bool keys,
                           void (*handle)(void *data, const struct input_action *event),
                           void *data);
void input_destroy(struct input *input);

/* Lists the devices that would be listened to, on standard output. */
void input_probe(void);
