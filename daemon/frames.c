#include "frames.h"

#include <event2/event.h>

#include "base/log.h"
#include "render/compose.h"
#include "render/refresh.h"
#include "scene/loading.h"

#define RETRY_SECONDS 1
#define LEAST_TRANSITION_FPS 10
/* A frame takes several threads once one has spent the first and would need the second more. */
#define SAMPLE_SECONDS 0.0002
#define HEAVY_SECONDS 0.003

static bool is_visible(const struct frames *frames) {
	return display_visible(display_info(frames->display));
}

/* Whether --max-fps forbids a frame for now. */
static bool is_capped(const struct frames *frames) {
	return scene_now(frames->host->scene) < frames->capped_until;
}

/* When the scene next changes by itself, on its own clock. Motion can wait while nobody sees it. */
static double next_change(const struct frames *frames) {
	/* A manual clock stands still, and then so does all that moves. */
	double motion = fmax(frames->view->next_motion, nextafter(frames->shown_time, NEVER));
	double change = is_capped(frames) ? frames->capped_until : motion;
	return fmin(frames->host->scene->next_expiry, is_visible(frames) ? change : NEVER);
}

/* When the next frame may begin, in real time. NEVER if there is nothing for one to do yet. */
static double next_start(const struct frames *frames) {
	const struct scene *scene = frames->host->scene;
	double now = scene_now(scene);
	if (frames->display_changed) {
		return frames->rested_at;
	}
	if (frames->owes_refresh) {
		return 0;
	}
	if (!is_visible(frames)) {
		return scene->next_expiry <= now ? 0 : NEVER;
	}
	bool is_awaited = !list_empty(&frames->next_syncs) && !view_is_decoding(frames->view);
	if (is_capped(frames)) {
		/* A sync need not wait if a refresh shows that nothing on this screen has changed. */
		return (is_awaited && !frames->view->damage.count) || scene->next_expiry <= now ? 0 : NEVER;
	}
	if (is_awaited) {
		return 0;
	}
	/* A little under the period, so that a flip paces us where there is one. */
	double paced = frames->began_at + 0.95 / fmax(display_info(frames->display)->refresh_hz, 1);
	if (view_has_changed(frames->view) || scene->next_expiry <= now) {
		return paced;
	}
	return next_change(frames) <= now ? fmax(frames->rested_at, paced) : NEVER;
}

void frames_plan(struct frames *frames) {
	if (frames->phase != FRAMES_IDLE) {
		return;
	}
	double delay = next_start(frames) - clock_now();
	alarm_set(&frames->alarm, delay == NEVER ? next_change(frames) : NEVER);
	if (delay > 0 && delay != NEVER) {
		struct timeval timeout = clock_delay(delay);
		evtimer_add(frames->pace, &timeout);
		return;
	}
	evtimer_del(frames->pace);
	if (delay <= 0) {
		task_wake(&frames->task);
	}
}

static bool follow_display(struct frames *frames) {
	const struct display_info *info = display_info(frames->display);
	frames->view->palette = info->palette;
	frames->display_changed =
		!scene_resize(frames->host->scene, frames->view, info->width, info->height, info->mono);
	if (frames->display_changed) {
		log_error("no memory for a screen of %dx%d; trying again", info->width, info->height);
		frames->rested_at = clock_now() + RETRY_SECONDS;
	}
	return !frames->display_changed;
}

/* False if there is nothing to present. */
static bool begin_frame(struct frames *frames) {
	struct view *view = frames->view;
	if (view->damage.count && is_capped(frames)) {
		return false;
	}
	if (!view_is_decoding(view)) {
		list_take_all(&frames->these_syncs, &frames->next_syncs);
	}
	if (!view->damage.count) {
		return false;
	}
	display_set_shift(frames->display, view->settings.shift);
	display_begin_frame(frames->display, &view->damage, &frames->repaint);
	double max_fps = display_options(frames->display)->max_fps;
	if (max_fps > 0 && !frames->ignores_cap) {
		frames->capped_until = frames->shown_time + 1 / max_fps;
	}
	frames->bands = (struct bands){0};
	frames->composing_seconds = 0;
	frames->pixels_composed = 0;
	frames->is_heavy = false;
	frames->host->stats.frames++;
	frames->host->framed_at[view->index] = frames->shown_time;
	frames->host->stats.pixels_presented += region_area(&view->damage);
	frames->listener->begun(frames);
	view->damage = (struct region){0};
	return true;
}

static bool proves_heavy(const struct frames *frames) {
	int64_t left = region_area(&frames->repaint) + box_area(frames->bands.left);
	return frames->composing_seconds > SAMPLE_SECONDS &&
	       frames->composing_seconds * (double)left >
	           HEAVY_SECONDS * (double)frames->pixels_composed;
}

/* Returns the time at which it ended. */
static double compose_some(struct frames *frames) {
	frames->is_heavy |= proves_heavy(frames);
	if (frames->is_heavy &&
	    painters_compose(frames->painters, frames->view, frames->display, &frames->bands)) {
		return clock_now();
	}
	struct box band = bands_take(&frames->bands);
	painters_write_band(frames->view, &frames->view->painter, frames->display, band);
	double now = bands_lap(&frames->bands);
	frames->composing_seconds += now - frames->bands.taken_at;
	frames->pixels_composed += box_area(band);
	return now;
}

static enum progress compose(struct frames *frames, double deadline) {
	while (bands_left(&frames->bands) || frames->repaint.count) {
		if (!bands_left(&frames->bands)) {
			frames->bands =
				view_bands(frames->view, frames->repaint.boxes[--frames->repaint.count]);
			continue;
		}
		if (compose_some(frames) > deadline &&
		    (bands_left(&frames->bands) || frames->repaint.count)) {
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
		frames->owes_refresh = false;
		scene_expire(scene);
		scene_sweep_images(scene);
		if (!ready) {
			frames->listener->refreshed(frames, false);
			frames->capped_until = 0;
			waiters_release(&frames->next_syncs, NULL);
			return PROGRESS_DONE;
		}
		frames->shown_time = scene_now(scene);
		view_conceal(frames->view, false);
		view_advance(frames->view, frames->shown_time);
		frames->phase = FRAMES_REFRESHING;
		frames->began_at = clock_now();
		frames->busy_seconds = 0;
	}
	if (frames->phase == FRAMES_REFRESHING) {
		if (view_refresh(frames->view, deadline) == PROGRESS_MORE) {
			return PROGRESS_MORE;
		}
		frames->listener->refreshed(frames, true);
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
	if (frames->is_heavy && frames->view->next_motion > frames->shown_time) {
		painters_rest(frames->painters);
	}
	frames->phase = FRAMES_IN_FLIGHT;
	/* Paper that has those pixels already is sent nothing, so the next change need not wait. */
	if (!display_end_frame(frames->display)) {
		frames->capped_until = 0;
		frames->host->stats.frames--;
	}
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
		task_unlock(task, LOCK_SCENE);
		task_wake(task);
		return;
	}
	if (frames->phase == FRAMES_IN_FLIGHT || !task_lock(task, LOCK_SCENE)) {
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
	task_unlock(task, LOCK_SCENE);
	frames_plan(frames);
}

void frames_refresh_soon(struct frames *frames) {
	frames->owes_refresh = true;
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

void frames_ignore_cap(struct frames *frames) {
	frames->ignores_cap = true;
	frames->capped_until = 0;
	frames_plan(frames);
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
		painting_attach(frames->view, display_direct_surface(frames->display));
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

static void handle_alarm(struct alarm *alarm) {
	frames_plan(CONTAINER_OF(alarm, struct frames, alarm));
}

bool frames_init(struct frames *frames, struct event_base *loop, struct scheduler *scheduler,
                 struct host *host, struct display *display, struct view *view,
                 struct painters *painters) {
	*frames = (struct frames){.host = host, .display = display, .view = view, .painters = painters};
	double max_fps = display_options(display)->max_fps;
	view->pages.transition.too_slow = max_fps > 0 && max_fps < LEAST_TRANSITION_FPS;
	host->framed_at[view->index] = NAN;
	task_init(&frames->task, scheduler, take_turn);
	list_init(&frames->next_syncs);
	list_init(&frames->these_syncs);
	frames->pace = evtimer_new(loop, handle_timer, frames);
	return frames->pace && alarm_init(&frames->alarm, host->clock, handle_alarm);
}

void frames_finish(struct frames *frames) {
	if (!frames->host) {
		return;
	}
	waiters_release(&frames->next_syncs, NULL);
	waiters_release(&frames->these_syncs, NULL);
	task_finish(&frames->task);
	alarm_finish(&frames->alarm);
	if (frames->pace) {
		event_free(frames->pace);
	}
}
