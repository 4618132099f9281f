#pragma once

#include "base/clock.h"
#include "protocol/list.h"

struct event;
struct event_base;

/*
 * The time that expiry, motion, clocks and saving go by. It is the system's, unless it is manual:
 * then it stands still until it is advanced, so that a test or a screenshot need not wait.
 * Deadlines and frame pacing measure the processor's own work, so they use clock_now instead.
 */
struct scene_clock {
	struct event_base *loop;
	bool manual;
	double steady, wall; /* The two times of a manual clock. */
	struct list alarms;

	struct event *jump_watch;
	void (*jumped)(void *data);
	void *data;
};

/* Calls back from the event loop at a time on a scene clock. */
struct alarm {
	struct scene_clock *clock;
	void (*ring)(struct alarm *alarm);
	double at; /* NEVER while it is not set. */
	struct event *timer;
	struct list link;
};

/* The system's clock. `jumped` is called when its wall time has been set. */
bool scene_clock_init(struct scene_clock *clock, struct event_base *loop, void (*jumped)(void *),
                      void *data);

/* Safe when all zeros. */
void scene_clock_finish(struct scene_clock *clock);

/* Makes it manual, at `wall` seconds since the epoch. Call it before the clock is first read. */
void scene_clock_stop(struct scene_clock *clock, double wall);

/* These two are for a manual clock. Setting the wall time leaves the steady time as it is. */
void scene_clock_advance(struct scene_clock *clock, double seconds);
void scene_clock_set_wall(struct scene_clock *clock, double wall);

/* The steady time, which never jumps. */
static inline double scene_clock_now(const struct scene_clock *clock) {
	return clock->manual ? clock->steady : clock_now();
}

/* Seconds since the epoch. It jumps when a board with no battery first reaches a time server. */
static inline double scene_clock_wall(const struct scene_clock *clock) {
	return clock->manual ? clock->wall : clock_read(CLOCK_REALTIME);
}

/* False when out of memory. */
bool alarm_init(struct alarm *alarm, struct scene_clock *clock, void (*ring)(struct alarm *));

/* Safe when all zeros. */
void alarm_finish(struct alarm *alarm);

/* Rings once, at this steady time, in place of any earlier setting. NEVER turns it off. */
void alarm_set(struct alarm *alarm, double at);
