#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "protocol/buffer.h"
#include "protocol/list.h"

#define BUDGET_RESERVE_BYTES 2048

/*
 * The one owner of all memory that clients cause. Bytes are charged before they are allocated.
 * Any thread may charge and free; only the thread that made the budget asks caches to give way.
 */
struct budget {
	size_t limit_bytes;
	atomic_size_t used_bytes;
	atomic_size_t freed_bytes; /* Since free pages last went back to the kernel. */
	pthread_t owner;
	struct list caches;
	struct allocator allocator, allocator_with_reserve;
};

/* Memory that can be made again. */
struct budget_cache {
	/*
	 * Lets go of something, or returns false when nothing is left. It can run inside any
	 * allocation, the cache's own too, so whatever is in use must hold a reference.
	 */
	bool (*evict)(struct budget_cache *cache);
	struct list link;
};

void budget_init(struct budget *budget, size_t limit_bytes);
void budget_add_cache(struct budget *budget, struct budget_cache *cache);
void budget_remove_cache(struct budget_cache *cache);

/* Empties the caches, for another thread's sake. False if they were empty already. */
bool budget_drop_caches(struct budget *budget);

/* For memory that a library allocates on a client's behalf. False past the limit. */
bool budget_charge(struct budget *budget, size_t bytes);
void budget_refund(struct budget *budget, size_t bytes);

/* As malloc, calloc and realloc; NULL past the limit too. Free with budget_free. */
void *budget_alloc(struct budget *budget, size_t bytes);
void *budget_calloc(struct budget *budget, size_t count, size_t item_bytes);
void *budget_realloc(struct budget *budget, void *block, size_t bytes);
void budget_free(void *block);

/*
 * Makes room for `count` items in a growing array. `items` is the address of its pointer.
 * On failure the array is as it was.
 */
bool budget_reserve(struct budget *budget, void *items, size_t *capacity, size_t count,
                    size_t item_bytes);

/* An empty buffer that grows within the budget. Its data is a block for budget_free. */
static inline struct buffer budget_buffer(struct budget *budget) {
	return (struct buffer){.allocator = &budget->allocator};
}

/*
 * The same, but the first BUDGET_RESERVE_BYTES are granted even past the limit. It is for the few
 * buffers that each connection has, so that `remove` and `clear` get through when memory is full.
 */
static inline struct buffer budget_buffer_with_reserve(struct budget *budget) {
	return (struct buffer){.allocator = &budget->allocator_with_reserve};
}
