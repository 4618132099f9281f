#include "frames.h"

#include <event2/event.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "scene/scene.h"

#define RETRY_SECONDS 1

static bool is_visible(const struct frames *frames) {
	return display_visible(display_info(frames->display));
}

static double next_due(const struct frames *frames) {
	const struct scene *scene = frames->host->scene;
	if (frames->display_changed) {
		return frames->rested_at;
	}
	if (!is_visible(frames)) {
		return scene->next_expiry;
	}
	if (!list_empty(&frames->next_syncs) && !scene_is_decoding(scene)) {
		return 0;
	}
	/* A little under the period, so that a flip paces us where there is one. */
	double paced = frames->began_at + 0.95 / fmax(display_info(frames->display)->refresh_hz, 1);
	if (scene_has_changed(scene)) {
		return paced;
	}
	return fmax(fmin(scene->next_expiry, fmax(scene->next_motion, frames->rested_at)), paced);
}

void frames_plan(struct frames *frames) {
	if (frames->phase != FRAMES_IDLE) {
		return;
	}
	double delay = next_due(frames) - clock_now();
	if (delay > 0 && delay != NEVER) {
		struct timeval timeout = clock_delay(delay);
		evtimer_add(frames->timer, &timeout);
		return;
	}
	evtimer_del(frames->timer);
	if (delay <= 0) {
		task_wake(&frames->task);
	}
}

static bool follow_display(struct frames *frames) {
	const struct display_info *info = display_info(frames->display);
	frames->display_changed =
		!scene_resize(frames->host->scene, info->width, info->height, info->mono);
	if (frames->display_changed) {
		log_error("no memory for a screen of %dx%d; trying again", info->width, info->height);
		frames->rested_at = clock_now() + RETRY_SECONDS;
	}
	return !frames->display_changed;
}

/* False if there is nothing to present. */
static bool begin_frame(struct frames *frames) {
	struct scene *scene = frames->host->scene;
	if (!scene_is_decoding(scene)) {
		list_take_all(&frames->these_syncs, &frames->next_syncs);
	}
	if (!scene->damage.count) {
		return false;
	}
	display_begin_frame(frames->display, &scene->damage, &frames->repaint);
	frames->bands = (struct bands){0};
	frames->host->stats.frames++;
	frames->host->stats.pixels_presented += region_area(&scene->damage);
	scene->damage = (struct region){0};
	return true;
}

static enum progress compose(struct frames *frames, double deadline) {
	struct scene *scene = frames->host->scene;
	while (bands_left(&frames->bands) || frames->repaint.count) {
		if (!bands_left(&frames->bands)) {
			frames->bands = scene_bands(scene, frames->repaint.boxes[--frames->repaint.count]);
			continue;
		}
		struct surface strip = scene_compose(scene, bands_take(&frames->bands));
		display_write(frames->display, &strip);
		if (bands_lap(&frames->bands) > deadline) {
			return PROGRESS_MORE;
		}
	}
	return PROGRESS_DONE;
}

/* Takes the frame as far as it can go in this turn. */
static enum progress advance(struct frames *frames, double deadline) {
	struct scene *scene = frames->host->scene;
	if (frames->phase == FRAMES_IDLE) {
		bool ready = (!frames->display_changed || follow_display(frames)) && is_visible(frames);
		scene_advance(scene, clock_now(), ready);
		if (!ready) {
			waiters_release(&frames->next_syncs, NULL);
			return PROGRESS_DONE;
		}
		frames->phase = FRAMES_SETTLING;
		frames->began_at = clock_now();
		frames->busy_seconds = 0;
	}
	if (frames->phase == FRAMES_SETTLING) {
		if (scene_settle(scene, deadline) == PROGRESS_MORE) {
			return PROGRESS_MORE;
		}
		if (!begin_frame(frames)) {
			frames->phase = FRAMES_IDLE;
			waiters_release(&frames->these_syncs, NULL);
			return PROGRESS_DONE;
		}
		frames->phase = FRAMES_COMPOSING;
	}
	if (compose(frames, deadline) == PROGRESS_MORE) {
		return PROGRESS_MORE;
	}
	frames->phase = FRAMES_IN_FLIGHT;
	display_end_frame(frames->display);
	return PROGRESS_DONE;
}

/* Slow frames, one after another, would leave a client with a backlog one turn for each frame. */
static bool owes_clients_time(const struct frames *frames) {
	return frames->phase == FRAMES_IDLE && !frames->display_changed &&
	       list_empty(&frames->next_syncs) && clock_now() < frames->rested_at &&
	       task_others_wait(&frames->task);
}

static void take_turn(struct task *task, double deadline) {
	struct frames *frames = CONTAINER_OF(task, struct frames, task);
	if (owes_clients_time(frames)) {
		task_unlock_scene(task);
		task_wake(task);
		return;
	}
	if (frames->phase == FRAMES_IN_FLIGHT || !task_lock_scene(task)) {
		return;
	}
	double start = clock_now();
	enum progress progress = advance(frames, deadline);
	double end = clock_now();
	frames->busy_seconds += end - start;
	if (progress == PROGRESS_MORE) {
		task_wake(task);
		return;
	}
	/* Animation rests for as long as it worked, so it takes half the time at most. */
	frames->rested_at = frames->display_changed ? frames->rested_at : end + frames->busy_seconds;
	task_unlock_scene(task);
	frames_plan(frames);
}

void frames_sync(struct frames *frames, struct waiter *waiter) {
	list_append(&frames->next_syncs, &waiter->link);
	if (is_visible(frames)) {
		frames_plan(frames);
	} else {
		waiters_release(&frames->next_syncs, NULL);
	}
}

void frames_presented(struct frames *frames) {
	if (frames->phase == FRAMES_IN_FLIGHT) {
		frames->phase = FRAMES_IDLE;
		waiters_release(&frames->these_syncs, NULL);
		frames_plan(frames);
	}
}

void frames_display_changed(struct frames *frames) {
	if (frames->host->direct) {
		scene_attach(frames->host->scene, display_direct_surface(frames->display));
	}
	frames->phase = FRAMES_IDLE;
	frames->display_changed = true;
	list_take_all(&frames->next_syncs, &frames->these_syncs);
	/* Now, so that no command that comes after this meets the old size. */
	task_run(&frames->task);
}

static void handle_timer(evutil_socket_t fd, short what, void *data) {
	struct frames *frames = data;
	task_wake(&frames->task);
}

/* A timer that never fires, and that the kernel cancels when the wall clock is set. */
static bool watch_wall_clock(int fd) {
	struct itimerspec never = {.it_value.tv_sec =
	                               sizeof(time_t) > 4 ? (time_t)(INT64_MAX >> 24) : INT32_MAX};
	return timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL) == 0;
}

static void handle_clock_jump(evutil_socket_t fd, short what, void *data) {
	struct frames *frames = data;
	watch_wall_clock(fd);
	scene_clock_jumped(frames->host->scene);
	frames_plan(frames);
}

bool frames_init(struct frames *frames, struct event_base *loop, struct scheduler *scheduler,
                 struct host *host, struct display *display) {
	*frames = (struct frames){.host = host, .display = display};
	task_init(&frames->task, scheduler, take_turn);
	list_init(&frames->next_syncs);
	list_init(&frames->these_syncs);
	frames->timer = evtimer_new(loop, handle_timer, frames);
	int fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
	if (fd < 0 || !watch_wall_clock(fd) ||
	    !(frames->clock_jump =
	          event_new(loop, fd, EV_READ | EV_PERSIST, handle_clock_jump, frames))) {
		if (fd >= 0) {
			close(fd);
		}
		return false;
	}
	return frames->timer && event_add(frames->clock_jump, NULL) == 0;
}

void frames_finish(struct frames *frames) {
	if (!frames->host) {
		return;
	}
	waiters_release(&frames->next_syncs, NULL);
	waiters_release(&frames->these_syncs, NULL);
	task_finish(&frames->task);
	if (frames->timer) {
		event_free(frames->timer);
	}
	if (frames->clock_jump) {
		int fd = event_get_fd(frames->clock_jump);
		event_free(frames->clock_jump);
		close(fd);
	}
}
