#pragma once

#include "output/display.h"
#include "render/bands.h"
#include "render/view.h"

#define MAX_THREADS 16

/* The threads that compose a heavy frame's bands together. All screens share them. */
struct painters {
	int count; /* With the loop's own thread, which has the view's painter. */
	struct pool *pool;
	struct painter each[MAX_THREADS];
};

/* Allocates nothing yet. */
void painters_init(struct painters *painters, int count);

/* Safe when all zeros. */
void painters_finish(struct painters *painters);

/* Composes one band and writes it to the display, on the calling thread. */
void painters_write_band(const struct view *view, const struct painter *painter,
                         struct display *display, struct box band);

/*
 * Composes bands and writes them to the display, for a few milliseconds or until none is left.
 * False, with nothing done, if there is only one thread to be had.
 */
bool painters_compose(struct painters *painters, const struct view *view, struct display *display,
                      struct bands *bands);

/* Gives back memory that only heavy frames need. */
void painters_rest(struct painters *painters);
