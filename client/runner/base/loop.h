#pragma once

#include <event2/event.h>
#include <stdbool.h>

#include "protocol/list.h"

/* The event loop, and the clock that schedules follow. Tests stop that clock, and move it. */
struct loop {
	struct event_base *base;
	struct list processes; /* Those that have not been waited for. */
	bool stopped_clock;
	double now, wall;   /* While the clock is stopped. */
	struct list timers; /* Those that wait for the stopped clock. */
};

void loop_init(struct loop *loop);
void loop_finish(struct loop *loop);

/* Seconds on a steady clock, and since 1970. */
double loop_now(const struct loop *loop);
double loop_wall(const struct loop *loop);

void loop_stop_clock(struct loop *loop, double wall);

/* Moves a stopped clock, and runs the timers that are then due. */
void loop_advance(struct loop *loop, double seconds);

struct timer {
	struct loop *loop;
	void (*expire)(void *owner);
	void *owner;
	struct event *event;
	struct list link;
	double due;
};

void timer_init(struct timer *timer, struct loop *loop, void (*expire)(void *owner), void *owner);
void timer_finish(struct timer *timer);

/* Expires once, that long from now, in place of any earlier start. INFINITY is never. */
void timer_start(struct timer *timer, double seconds);

/* The same in real time even if the clock is stopped, for pauses that only spread out work. */
void timer_start_real(struct timer *timer, double seconds);

void timer_stop(struct timer *timer);
bool timer_is_started(const struct timer *timer);
