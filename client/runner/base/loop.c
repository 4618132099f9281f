#include "client/runner/base/loop.h"

#include <math.h>
#include <time.h>

#include "client/runner/base/memory.h"

void loop_init(struct loop *loop) {
	*loop = (struct loop){.base = memory_check(event_base_new())};
	list_init(&loop->processes);
	list_init(&loop->timers);
}

void loop_finish(struct loop *loop) {
	event_base_free(loop->base);
}

static double read_clock(clockid_t clock) {
	struct timespec now;
	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double loop_now(const struct loop *loop) {
	return loop->stopped_clock ? loop->now : read_clock(CLOCK_MONOTONIC);
}

double loop_wall(const struct loop *loop) {
	return loop->stopped_clock ? loop->wall : read_clock(CLOCK_REALTIME);
}

void loop_stop_clock(struct loop *loop, double wall) {
	loop->stopped_clock = true;
	loop->wall = wall;
}

static struct timer *find_earliest(struct loop *loop) {
	struct timer *earliest = NULL;
	list_for_each(struct timer, timer, &loop->timers, link) {
		earliest = earliest && earliest->due <= timer->due ? earliest : timer;
	}
	return earliest;
}

void loop_advance(struct loop *loop, double seconds) {
	loop->now += seconds;
	loop->wall += seconds;
	for (struct timer *timer; (timer = find_earliest(loop)) && timer->due <= loop->now;) {
		list_remove(&timer->link);
		timer->expire(timer->owner);
	}
}

static void handle_expiry(evutil_socket_t fd, short what, void *data) {
	struct timer *timer = data;
	timer->expire(timer->owner);
}

void timer_init(struct timer *timer, struct loop *loop, void (*expire)(void *owner), void *owner) {
	*timer = (struct timer){loop, expire, owner,
	                        memory_check(evtimer_new(loop->base, handle_expiry, timer))};
	list_init(&timer->link);
}

void timer_finish(struct timer *timer) {
	list_remove(&timer->link);
	event_free(timer->event);
}

void timer_start_real(struct timer *timer, double seconds) {
	timer_stop(timer);
	if (isfinite(seconds)) {
		double whole, fraction = modf(MAX(seconds, 0), &whole);
		/* The loop's cached time is that of the start of its turn, which may have been long. */
		event_base_update_cache_time(timer->loop->base);
		evtimer_add(timer->event, (&(struct timeval){(time_t)whole, (long)(fraction * 1e6)}));
	}
}

void timer_start(struct timer *timer, double seconds) {
	if (!timer->loop->stopped_clock || seconds <= 0 || isinf(seconds)) {
		timer_start_real(timer, seconds);
		return;
	}
	timer_stop(timer);
	timer->due = timer->loop->now + seconds;
	list_append(&timer->loop->timers, &timer->link);
}

void timer_stop(struct timer *timer) {
	list_remove(&timer->link);
	evtimer_del(timer->event);
}

bool timer_is_started(const struct timer *timer) {
	return !list_empty(&timer->link) || evtimer_pending(timer->event, NULL);
}
