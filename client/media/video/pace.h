#pragma once

#include <stdbool.h>

/* Gives each frame the moment that its time asks for. Moments are on link_clock_seconds. */
struct pace {
	bool trusts_gaps; /* It is a recording, in which a frame may stay for any time. */
	bool resumes;     /* Time 0 has its frame on show already, so the first one may have to wait. */
	bool started;
	double origin; /* The moment of time 0. */
	double time;   /* Of the latest frame. */
	double gap;    /* Between the latest two. */
};

/* When to show the frame that has just been decoded. `time` may be NAN. */
double pace_next(struct pace *pace, double time, double now);
