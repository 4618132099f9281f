#pragma once

#include "commands/host.h"
#include "painters.h"

struct frames;

struct frames_listener {
	/* The view is refreshed, or with `lit` false, the display shows nothing. */
	void (*refreshed)(struct frames *frames, bool lit);
	/* A frame begins, of the view's damage. */
	void (*begun)(struct frames *frames);
};

/*
 * Turns a view's damage into frames: one in flight at most, no faster than the display's
 * refresh unless a client waits, never faster than --max-fps, and with no timer running while
 * nothing is due.
 */
struct frames {
	struct host *host;
	struct display *display;
	struct view *view;
	struct task task;
	struct painters *painters;
	struct event *pace; /* Waits in real time, until a frame may begin. */
	struct alarm alarm; /* Waits on the scene clock, until something changes by itself. */

	enum frames_phase {
		FRAMES_IDLE,
		FRAMES_REFRESHING,
		FRAMES_COMPOSING,
		FRAMES_IN_FLIGHT,
	} phase;
	bool display_changed, owes_refresh;
	struct region repaint; /* What is left of this frame, after `bands`. */
	struct bands bands;
	double composing_seconds; /* On one thread, for these pixels. */
	int64_t pixels_composed;
	bool is_heavy;
	double began_at, busy_seconds;
	double rested_at;    /* Motion waits until then, so that it takes half the time at most. */
	double shown_time;   /* The scene clock's time in the last frame. */
	double capped_until; /* On the scene clock: --max-fps allows no frame before this. */
	bool ignores_cap;
	const struct frames_listener *listener;

	struct list next_syncs,
		these_syncs; /* Of struct waiter: for the next frame, and for this one. */
};

bool frames_init(struct frames *frames, struct event_base *loop, struct scheduler *scheduler,
                 struct host *host, struct display *display, struct view *view,
                 struct painters *painters);

/* Safe when all zeros. */
void frames_finish(struct frames *frames);

/* Call it whenever the scene may have changed. */
void frames_plan(struct frames *frames);

/* Has the view refreshed, and so `refreshed` called, even if nothing has changed. */
void frames_refresh_soon(struct frames *frames);

/* Releases the waiter once the scene as it is now is on the display; with none, at once. */
void frames_sync(struct frames *frames, struct waiter *waiter);

/* From now on, --max-fps holds no frame back. A daemon that is stopping must not wait for it. */
void frames_ignore_cap(struct frames *frames);

/* For the display's listener. */
void frames_display_changed(struct frames *frames);
void frames_presented(struct frames *frames);
