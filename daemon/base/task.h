#pragma once

#include "protocol/error.h"
#include "protocol/list.h"

struct event;
struct event_base;

enum lock_id {
	LOCK_CANVAS, /* The right to paint. Its holder may wait for the scene, but not the other way. */
	LOCK_SCENE,
	LOCK_COUNT
};

/*
 * Shares the event loop among tasks: connections, the frame being composed, a scene file.
 * A task gets a turn of about a millisecond, and the loop polls between any two turns.
 *
 * Work that spans turns, such as a batch, must not be seen half done, so it holds a lock, and other
 * tasks queue for that. A task that needs no lock, as for a ping, never waits.
 */
struct scheduler {
	struct event *next_turn;
	struct list ready;
	struct task_lock {
		struct task *holder;
		struct list queue;
	} locks[LOCK_COUNT];
};

struct task {
	struct scheduler *scheduler;
	/* Returns soon after `deadline`, on clock_now's scale. It may finish and free the task. */
	void (*run)(struct task *task, double deadline);
	struct list ready_link, queue_links[LOCK_COUNT];
};

bool scheduler_init(struct scheduler *scheduler, struct event_base *loop);
void scheduler_finish(struct scheduler *scheduler);

void task_init(struct task *task, struct scheduler *scheduler,
               void (*run)(struct task *task, double deadline));
void task_finish(struct task *task);

/* Gives it a turn: after the others that are ready, or at once. */
void task_wake(struct task *task);
void task_run(struct task *task);

/* Whether others are waiting for a turn, while this task has its own. */
static inline bool task_others_wait(const struct task *task) {
	return !list_empty(&task->scheduler->ready) ||
	       !list_empty(&task->scheduler->locks[LOCK_SCENE].queue);
}

static inline bool task_holds(const struct task *task, enum lock_id lock) {
	return task->scheduler->locks[lock].holder == task;
}

/* True if the task has the lock. If not, it is woken once it has. */
bool task_lock(struct task *task, enum lock_id lock);

/* True if it had the lock. */
bool task_unlock(struct task *task, enum lock_id lock);

/* A task's wait for something to end, such as a frame or a save. Whoever ends it keeps a list. */
struct waiter {
	struct task *task;
	struct list link;
	struct error error;
};

static inline bool waiter_is_waiting(const struct waiter *waiter) {
	return !list_empty(&waiter->link);
}

/* Wakes them all, and empties the list. `error` is NULL for success. */
void waiters_release(struct list *waiters, const struct error *error);
