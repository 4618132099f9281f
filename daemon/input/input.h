#pragma once

#include <stdbool.h>

struct display;
struct event_base;

/* How many touches one screen follows at once. Any more are ignored until they lift. */
#define INPUT_MAX_FINGERS 10

/* Each INPUT_DOWN is followed by any number of INPUT_MOVE, and then one INPUT_UP or INPUT_CANCEL.
 */
enum input_kind {
	INPUT_DOWN,
	INPUT_MOVE,
	INPUT_UP,
	INPUT_KEY,
	INPUT_CANCEL, /* The touch ended without lifting: its device or display went, or another VT
	                 came. */
};

struct input_action {
	enum input_kind kind;
	double x, y;     /* Screen pixels, after calibration and rotation. */
	const char *key; /* For INPUT_KEY: the kernel's name in lower case, as in "enter". */
	int screen;      /* The index of the display that was touched. 0 for a key. */
	/* From 0, and below INPUT_MAX_FINGERS. No two touches that are down on a screen share one. */
	int finger;
};

/*
 * The touch screens and absolute pointers of our displays, and with `keys` every keyboard, as they
 * come and go. Nothing is delivered while another VT is shown.
 */
struct input;

/* NULL when out of memory. */
struct input *input_create(struct event_base *loop, bool keys,
                           void (*handle)(void *data, const struct input_action *event),
                           void *data);
void input_destroy(struct input *input);

/* Gives it a display that can be touched. `screen` is the index that its actions will have. */
void input_add_display(struct input *input, int screen, const struct display *display);

/* Call it when a display's info has changed. It cancels the touches that can no longer be seen. */
void input_follow_displays(struct input *input);

/* Lists the devices that would be listened to, on standard output. */
void input_probe(void);
