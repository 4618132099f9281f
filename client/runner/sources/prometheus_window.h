#pragma once

#include "client/data/prometheus_answer.h"

/* The points of a range query that have come so far, so that only new ones need be asked for. */
struct window {
	struct answer held;
	double step;
	double end; /* The time of the last step that was asked for. 0 while nothing is held. */
};

/* The steps from `start` to `end`, both included. */
struct span {
	double start, end;
};

/*
 * What to ask for at `now`, to hold the last `length` seconds at `step`. Its ends are multiples of
 * the step, so that the points keep still as the window moves, and a server can cache them.
 */
struct span window_next(const struct window *window, double length, double step, double now);

/* Takes over the series that answer `span`, and drops the points that have left the window. */
bool window_merge(struct window *window, struct answer *answer, struct span span, double length,
                  double step);

/* The time before which its points are final, and will not be asked for again. */
double window_settled(const struct window *window);

/* Frees the points before a time, which must not be past that one. */
void window_forget(struct window *window, double before);

void window_finish(struct window *window);
