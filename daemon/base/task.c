#include "base/task.h"

#include <event2/event.h>

#include "base/clock.h"

#define TURN_SECONDS 0.001

/* A timer of no length, and not an active event, so that the loop polls first. */
static void plan_turn(struct scheduler *scheduler) {
	if (!list_empty(&scheduler->ready) && !evtimer_pending(scheduler->next_turn, NULL)) {
		evtimer_add(scheduler->next_turn, &(struct timeval){0});
	}
}

static void handle_turn(evutil_socket_t fd, short what, void *data) {
	struct scheduler *scheduler = data;
	if (!list_empty(&scheduler->ready)) {
		task_run(CONTAINER_OF(scheduler->ready.next, struct task, ready_link));
	}
	plan_turn(scheduler);
}

bool scheduler_init(struct scheduler *scheduler, struct event_base *loop) {
	*scheduler = (struct scheduler){.next_turn = evtimer_new(loop, handle_turn, scheduler)};
	list_init(&scheduler->ready);
	for (int i = 0; i < LOCK_COUNT; i++) {
		list_init(&scheduler->locks[i].queue);
	}
	return scheduler->next_turn;
}

void scheduler_finish(struct scheduler *scheduler) {
	if (scheduler->next_turn) {
		event_free(scheduler->next_turn);
	}
}

void task_init(struct task *task, struct scheduler *scheduler,
               void (*run)(struct task *task, double deadline)) {
	*task = (struct task){.scheduler = scheduler, .run = run};
	list_init(&task->ready_link);
	for (int i = 0; i < LOCK_COUNT; i++) {
		list_init(&task->queue_links[i]);
	}
}

void task_finish(struct task *task) {
	list_remove(&task->ready_link);
	for (int i = 0; i < LOCK_COUNT; i++) {
		list_remove(&task->queue_links[i]);
		task_unlock(task, i);
	}
}

void task_wake(struct task *task) {
	if (list_empty(&task->ready_link)) {
		list_append(&task->scheduler->ready, &task->ready_link);
		plan_turn(task->scheduler);
	}
}

void task_run(struct task *task) {
	list_remove(&task->ready_link);
	task->run(task, clock_now() + TURN_SECONDS);
}

bool task_lock(struct task *task, enum lock_id id) {
	struct task_lock *lock = &task->scheduler->locks[id];
	if (!lock->holder) {
		lock->holder = task;
	} else if (lock->holder != task && list_empty(&task->queue_links[id])) {
		list_append(&lock->queue, &task->queue_links[id]);
	}
	return lock->holder == task;
}

bool task_unlock(struct task *task, enum lock_id id) {
	struct task_lock *lock = &task->scheduler->locks[id];
	if (lock->holder != task) {
		return false;
	}
	lock->holder = NULL;
	if (!list_empty(&lock->queue)) {
		lock->holder = CONTAINER_OF(lock->queue.next - id, struct task, queue_links);
		list_remove(lock->queue.next);
		task_wake(lock->holder);
	}
	return true;
}

void waiters_release(struct list *waiters, const struct error *error) {
	list_for_each(struct waiter, waiter, waiters, link) {
		list_remove(&waiter->link);
		waiter->error = error ? *error : (struct error){0};
		task_wake(waiter->task);
	}
}
