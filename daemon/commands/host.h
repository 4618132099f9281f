#pragma once

#include "base/budget.h"
#include "base/task.h"
#include "base/worker.h"
#include "output/display.h"
#include "scene/painting.h"
#include "state/outcome.h"

struct host;
struct interaction;

/* How commands reach the parts of the daemon that are not the scene. `screen` is a view's index. */
struct host_interface {
	const struct display_info *(*display_info)(struct host *host, int screen);
	/* A task has held the scene lock, so the scene may have changed. */
	void (*scene_changed)(struct host *host);
	/* These two put the waiter on a list, and release it when the work is done. */
	void (*sync)(struct host *host, int screen, struct waiter *waiter);
	void (*save)(struct host *host, struct waiter *waiter);
	/* Has the event `page` sent again for each screen. */
	void (*announce_pages)(struct host *host);
	void (*quit)(struct host *host, bool keep);
};

struct host {
	const struct host_interface *interface;
	struct budget *budget;
	struct worker *worker;
	struct scene_clock *clock;
	struct scene *scene;
	struct interaction *interaction;
	struct painting
		paintings[MAX_SCREENS];  /* One for each view, for the task with the scene lock. */
	struct list awaiting_images; /* Of struct waiter: released when a decode ends. */
	bool direct, can_save;
	struct host_stats {
		uint64_t commands, frames, pixels_presented;
	} stats;
	double started_at,
		framed_at[MAX_SCREENS]; /* On the steady clock; NAN before the first frame. */
	const struct save_outcome *last_save;
};
