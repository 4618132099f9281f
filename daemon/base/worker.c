#include "base/worker.h"

#include <event2/event.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct worker {
	pthread_t thread;
	bool started;
	int wake_fd;
	struct event *wake;
	size_t outstanding; /* Submitted, and not yet done. The loop alone touches it. */

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct list waiting, finished;
	bool stopping;
};

static struct job *pop(struct list *jobs) {
	if (list_empty(jobs)) {
		return NULL;
	}
	struct job *job = CONTAINER_OF(jobs->next, struct job, link);
	list_remove(&job->link);
	return job;
}

static void post(struct worker *worker, struct list *queue, struct job *job) {
	pthread_mutex_lock(&worker->lock);
	list_append(queue, &job->link);
	pthread_cond_broadcast(&worker->changed);
	pthread_mutex_unlock(&worker->lock);
}

static struct job *take(struct worker *worker, struct list *queue, bool wait) {
	pthread_mutex_lock(&worker->lock);
	while (wait && list_empty(queue) && !worker->stopping) {
		pthread_cond_wait(&worker->changed, &worker->lock);
	}
	struct job *job = pop(queue);
	pthread_mutex_unlock(&worker->lock);
	return job;
}

static void run(struct worker *worker, struct job *job) {
	job->run(job);
	post(worker, &worker->finished, job);
	eventfd_write(worker->wake_fd, 1);
}

static void *work(void *data) {
	struct worker *worker = data;
	for (struct job *job; (job = take(worker, &worker->waiting, true));) {
		run(worker, job);
	}
	return NULL;
}

static void finish_jobs(struct worker *worker, bool wait) {
	for (struct job *job; worker->outstanding && (job = take(worker, &worker->finished, wait));) {
		worker->outstanding--;
		job->done(job);
	}
}

static void handle_wake(evutil_socket_t fd, short what, void *data) {
	eventfd_t count;
	eventfd_read(fd, &count);
	finish_jobs(data, false);
}

struct worker *worker_create(struct event_base *loop) {
	struct worker *worker = calloc(1, sizeof *worker);
	if (!worker) {
		return NULL;
	}
	pthread_mutex_init(&worker->lock, NULL);
	pthread_cond_init(&worker->changed, NULL);
	list_init(&worker->waiting);
	list_init(&worker->finished);
	worker->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	worker->wake = event_new(loop, worker->wake_fd, EV_READ | EV_PERSIST, handle_wake, worker);
	if (worker->wake_fd < 0 || !worker->wake || event_add(worker->wake, NULL) < 0) {
		worker_destroy(worker);
		return NULL;
	}
	return worker;
}

void worker_destroy(struct worker *worker) {
	if (!worker) {
		return;
	}
	worker_drain(worker);
	if (worker->started) {
		pthread_mutex_lock(&worker->lock);
		worker->stopping = true;
		pthread_cond_broadcast(&worker->changed);
		pthread_mutex_unlock(&worker->lock);
		pthread_join(worker->thread, NULL);
	}
	if (worker->wake) {
		event_free(worker->wake);
	}
	if (worker->wake_fd >= 0) {
		close(worker->wake_fd);
	}
	free(worker);
}

/* The thread inherits a full signal mask, so that signals reach the loop. */
static bool start_thread(struct worker *worker) {
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	worker->started = pthread_create(&worker->thread, NULL, work, worker) == 0;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return worker->started;
}

void worker_submit(struct worker *worker, struct job *job) {
	worker->outstanding++;
	if (worker->started || start_thread(worker)) {
		post(worker, &worker->waiting, job);
	} else {
		run(worker, job); /* With no thread to be had, late beats never. */
	}
}

void worker_drain(struct worker *worker) {
	finish_jobs(worker, true);
}
