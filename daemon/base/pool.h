#pragma once

#include <stdbool.h>

/* Threads that run one function together with the caller. They sleep between calls. */
struct pool;

/* `count` includes the caller. The others start at the first run. NULL when out of memory. */
struct pool *pool_create(int count);

/* Takes NULL. */
void pool_destroy(struct pool *pool);

/*
 * Calls `run` on this thread with an index of 0, and on each other thread that is awake in time
 * with its own. So the calls must share the work out among themselves. Returns once all have ended.
 */
void pool_run(struct pool *pool, void (*run)(void *data, int index), void *data);
