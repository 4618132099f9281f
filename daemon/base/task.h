#pragma once

#include "base/list.h"
#include "protocol/error.h"

struct event;
struct event_base;

/*
 * Shares the event loop among tasks: connections, the frame being composed, a scene file.
 * A task gets a turn of about a millisecond, and the loop polls between any two turns.
 *
 * Work that spans turns, such as a batch, must not be seen half done, so one task at a time has
 * the floor, and the others queue for it. A task that needs no floor, as for a ping, never waits.
 */
struct scheduler {
	struct event *next_turn;
	struct list ready;
	struct task *lock_holder;
	struct list queue;
};

struct task {
	struct scheduler *scheduler;
	/* Returns soon after `deadline`, on clock_now's scale. It may finish and free the task. */
	void (*run)(struct task *task, double deadline);
	struct list ready_link, queue_link;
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
	return !list_empty(&task->scheduler->ready) || !list_empty(&task->scheduler->queue);
}

static inline bool task_holds_scene(const struct task *task) {
	return task->scheduler->lock_holder == task;
}

/* True if the task has the floor. If not, it is woken once it has. */
bool task_lock_scene(struct task *task);

/* True if it had the floor. */
bool task_unlock_scene(struct task *task);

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
