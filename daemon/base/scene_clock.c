#include "base/scene_clock.h"

#include <event2/event.h>
#include <stdint.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* Sets a timer that never fires, and that the kernel cancels when the wall clock is set. */
static bool watch_for_jump(int fd) {
	time_t far_future = sizeof(time_t) > 4 ? (time_t)(INT64_MAX >> 24) : INT32_MAX;
	struct itimerspec never = {.it_value.tv_sec = far_future};
	return timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL) == 0;
}

static void handle_jump(evutil_socket_t fd, short what, void *data) {
	struct scene_clock *clock = data;
	watch_for_jump(fd);
	clock->jumped(clock->data);
}

bool scene_clock_init(struct scene_clock *clock, struct event_base *loop, void (*jumped)(void *),
                      void *data) {
	*clock = (struct scene_clock){.loop = loop, .jumped = jumped, .data = data};
	list_init(&clock->alarms);
	int fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
	if (fd < 0) {
		return false;
	}
	clock->jump_watch = event_new(loop, fd, EV_READ | EV_PERSIST, handle_jump, clock);
	if (!clock->jump_watch) {
		close(fd);
		return false;
	}
	return watch_for_jump(fd) && event_add(clock->jump_watch, NULL) == 0;
}

void scene_clock_finish(struct scene_clock *clock) {
	if (clock->jump_watch) {
		int fd = event_get_fd(clock->jump_watch);
		event_free(clock->jump_watch);
		close(fd);
	}
}

void scene_clock_stop(struct scene_clock *clock, double wall) {
	clock->manual = true;
	clock->wall = wall;
}

void scene_clock_advance(struct scene_clock *clock, double seconds) {
	clock->steady += seconds;
	clock->wall += seconds;
	list_for_each(struct alarm, alarm, &clock->alarms, link) {
		alarm_set(alarm, alarm->at);
	}
}

void scene_clock_set_wall(struct scene_clock *clock, double wall) {
	clock->wall = wall;
	clock->jumped(clock->data);
}

static void handle_timer(evutil_socket_t fd, short what, void *data) {
	struct alarm *alarm = data;
	alarm->at = NEVER;
	alarm->ring(alarm);
}

bool alarm_init(struct alarm *alarm, struct scene_clock *clock, void (*ring)(struct alarm *)) {
	*alarm = (struct alarm){clock, ring, NEVER, evtimer_new(clock->loop, handle_timer, alarm)};
	if (alarm->timer) {
		list_append(&clock->alarms, &alarm->link);
	}
	return alarm->timer;
}

void alarm_finish(struct alarm *alarm) {
	if (alarm->timer) {
		list_remove(&alarm->link);
		event_free(alarm->timer);
	}
}

void alarm_set(struct alarm *alarm, double at) {
	alarm->at = at;
	double seconds = at - scene_clock_now(alarm->clock);
	if (at == NEVER || (alarm->clock->manual && seconds > 0)) {
		evtimer_del(alarm->timer);
	} else {
		struct timeval delay = clock_delay(seconds);
		evtimer_add(alarm->timer, &delay);
	}
}
