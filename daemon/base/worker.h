#pragma once

#include "protocol/list.h"

struct event_base;

/* Work that is too slow for the event loop. Its owner embeds it, and keeps it until `done`. */
struct job {
	void (*run)(struct job *job);  /* On the worker's thread. */
	void (*done)(struct job *job); /* Back on the loop. It may free the job or submit another. */
	struct list link;
};

/* One thread, started with the first job, which runs jobs in the order given. */
struct worker;

struct worker *worker_create(struct event_base *loop);

/* Drains it first. */
void worker_destroy(struct worker *worker);

/* `done` is never called from inside this. */
void worker_submit(struct worker *worker, struct job *job);

/* Blocks until every job has run and its `done` has been called. */
void worker_drain(struct worker *worker);
