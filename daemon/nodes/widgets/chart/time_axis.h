#pragma once

/* Lays a window across a box, and writes its times, or its samples' labels, beneath. */

#include "nodes/card.h"
#include "series/window.h"

struct time_axis {
	const struct window *window;
	struct rect rect;
	double start;  /* The position at the left edge. */
	double pixel;  /* How much of the window a pixel is. */
	double origin; /* An x that moves with the samples, for grouping them. */
};

/* The type of all the numbers along an axis. */
struct text_style axis_style(const struct card *card);

/* Takes a line for the times from the foot of `room`. Returns its baseline, or NAN for none. */
double time_axis_take_room(const struct card *card, const struct window *window, struct rect *room);

/*
 * A window that does not move gets `margin` more on each side, so that the first and the last bar
 * are whole. One that moves asks for the widget to be drawn again.
 */
void time_axis_init(struct time_axis *axis, const struct card *card, const struct window *window,
                    struct rect rect, double margin);

static inline double time_axis_x(const struct time_axis *axis, double position) {
	return axis->rect.x + (position - axis->start) / axis->pixel;
}

/* The x of now, or NAN unless the axis goes on past it. */
double time_axis_now(const struct time_axis *axis);

/* Draws nothing if the baseline is NAN. */
void time_axis_draw(const struct time_axis *axis, const struct card *card, double baseline);
