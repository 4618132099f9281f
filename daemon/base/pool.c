#include "base/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct pool {
	pthread_mutex_t lock;
	pthread_cond_t begun, ended;
	void (*run)(void *data, int index); /* NULL while no thread may join in. */
	void *data;
	unsigned round;
	int count, started, named, running;
	bool stopping;
	pthread_t threads[];
};

static void *work(void *data) {
	struct pool *pool = data;
	pthread_mutex_lock(&pool->lock);
	int index = ++pool->named;
	for (unsigned round = 0; !pool->stopping;) {
		if (!pool->run || round == pool->round) {
			pthread_cond_wait(&pool->begun, &pool->lock);
			continue;
		}
		void (*run)(void *, int) = pool->run;
		round = pool->round;
		pool->running++;
		pthread_mutex_unlock(&pool->lock);
		run(pool->data, index);
		pthread_mutex_lock(&pool->lock);
		pool->running--;
		pthread_cond_signal(&pool->ended);
	}
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

struct pool *pool_create(int count) {
	struct pool *pool = calloc(1, sizeof *pool + count * sizeof(pthread_t));
	if (pool) {
		pool->count = count;
		pthread_mutex_init(&pool->lock, NULL);
		pthread_cond_init(&pool->begun, NULL);
		pthread_cond_init(&pool->ended, NULL);
	}
	return pool;
}

void pool_destroy(struct pool *pool) {
	if (!pool) {
		return;
	}
	pthread_mutex_lock(&pool->lock);
	pool->stopping = true;
	pthread_cond_broadcast(&pool->begun);
	pthread_mutex_unlock(&pool->lock);
	for (int i = 0; i < pool->started; i++) {
		pthread_join(pool->threads[i], NULL);
	}
	free(pool);
}

/* Signals must reach the loop, but for the one that a write to a vanished display raises. */
static void start_threads(struct pool *pool) {
	sigset_t blocked, before;
	sigfillset(&blocked);
	sigdelset(&blocked, SIGBUS);
	pthread_sigmask(SIG_SETMASK, &blocked, &before);
	while (pool->started < pool->count - 1 &&
	       pthread_create(&pool->threads[pool->started], NULL, work, pool) == 0) {
		pool->started++;
	}
	pool->count = pool->started + 1;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void pool_run(struct pool *pool, void (*run)(void *data, int index), void *data) {
	if (pool->started < pool->count - 1) {
		start_threads(pool);
	}
	pthread_mutex_lock(&pool->lock);
	pool->run = run;
	pool->data = data;
	pool->round++;
	pthread_mutex_unlock(&pool->lock);
	pthread_cond_broadcast(&pool->begun);
	run(data, 0);
	pthread_mutex_lock(&pool->lock);
	pool->run = NULL;
	while (pool->running) {
		pthread_cond_wait(&pool->ended, &pool->lock);
	}
	pthread_mutex_unlock(&pool->lock);
}
