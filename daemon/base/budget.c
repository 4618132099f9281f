#include "base/budget.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Stands before each block, so that freeing needs the pointer alone. */
struct header {
	alignas(max_align_t) struct budget *budget;
	size_t charged_bytes;
};

/* The header, and what malloc itself keeps beside a block. */
#define OVERHEAD_BYTES (sizeof(struct header) + 16)

/* How far past the limit memory that is free, but still resident, may take the process. */
#define SLACK_BYTES (4 << 20)

enum manner {
	PLAIN,
	ZEROED,
	OVERDRAWN,
};

void budget_add_cache(struct budget *budget, struct budget_cache *cache) {
	list_append(&budget->caches, &cache->link);
}

void budget_remove_cache(struct budget_cache *cache) {
	list_remove(&cache->link);
}

static bool take(struct budget *budget, size_t bytes) {
	size_t used = budget->used_bytes;
	while (bytes <= budget->limit_bytes - MIN(used, budget->limit_bytes)) {
		if (atomic_compare_exchange_weak(&budget->used_bytes, &used, used + bytes)) {
			return true;
		}
	}
	return false;
}

static bool evict_something(struct budget *budget) {
	if (!pthread_equal(pthread_self(), budget->owner)) {
		return false;
	}
	list_for_each(struct budget_cache, cache, &budget->caches, link) {
		if (cache->evict(cache)) {
			return true;
		}
	}
	return false;
}

bool budget_drop_caches(struct budget *budget) {
	bool any = false;
	while (evict_something(budget)) {
		any = true;
	}
	return any;
}

/* Holes in the heap stay resident, and are of no use to a block that is larger than they are. */
static void release_holes(struct budget *budget) {
	size_t room = budget->limit_bytes - MIN(budget->used_bytes, budget->limit_bytes);
	if (budget->freed_bytes > SLACK_BYTES && budget->freed_bytes - SLACK_BYTES > room) {
		budget->freed_bytes = 0;
#ifdef __GLIBC__
		malloc_trim(0);
#endif
	}
}

bool budget_charge(struct budget *budget, size_t bytes) {
	while (!take(budget, bytes)) {
		if (bytes > budget->limit_bytes || !evict_something(budget)) {
			return false;
		}
	}
	release_holes(budget);
	return true;
}

void budget_refund(struct budget *budget, size_t bytes) {
	budget->freed_bytes += bytes;
	budget->used_bytes -= bytes;
}

static struct header *header_of(void *block) {
	return block ? (struct header *)block - 1 : NULL;
}

static void *allocate(struct budget *budget, struct header *old, size_t bytes, enum manner manner) {
	if (bytes > PTRDIFF_MAX - OVERHEAD_BYTES) {
		return NULL;
	}
	size_t before = old ? old->charged_bytes : 0, after = bytes + OVERHEAD_BYTES;
	size_t peak = MAX(before, after);
	if (manner == OVERDRAWN) {
		budget->used_bytes += peak - before;
	} else if (!budget_charge(budget, peak - before)) {
		return NULL;
	}
	size_t total = sizeof(struct header) + bytes;
	struct header *header = manner == ZEROED ? calloc(1, total) : realloc(old, total);
	budget_refund(budget, peak - (header ? after : before));
	if (!header) {
		return NULL;
	}
	*header = (struct header){budget, after};
	return header + 1;
}

void *budget_alloc(struct budget *budget, size_t bytes) {
	return allocate(budget, NULL, bytes, PLAIN);
}

void *budget_calloc(struct budget *budget, size_t count, size_t item_bytes) {
	size_t bytes;
	return __builtin_mul_overflow(count, item_bytes, &bytes)
	           ? NULL
	           : allocate(budget, NULL, bytes, ZEROED);
}

void *budget_realloc(struct budget *budget, void *block, size_t bytes) {
	return allocate(budget, header_of(block), bytes, PLAIN);
}

void budget_free(void *block) {
	if (block) {
		struct header *header = header_of(block);
		budget_refund(header->budget, header->charged_bytes);
		free(header);
	}
}

bool budget_reserve(struct budget *budget, void *items, size_t *capacity, size_t count,
                    size_t item_bytes) {
	if (count <= *capacity) {
		return true;
	}
	size_t grown = MAX(count, *capacity + *capacity / 2), bytes;
	void *block;
	memcpy(&block, items, sizeof block);
	if (__builtin_mul_overflow(grown, item_bytes, &bytes) ||
	    !(block = budget_realloc(budget, block, bytes))) {
		return false;
	}
	memcpy(items, &block, sizeof block);
	*capacity = grown;
	return true;
}

static void *resize(struct budget *budget, void *block, size_t bytes, enum manner manner) {
	if (bytes) {
		return allocate(budget, header_of(block), bytes, manner);
	}
	budget_free(block);
	return NULL;
}

static void *resize_plain(struct allocator *allocator, void *block, size_t bytes) {
	return resize(CONTAINER_OF(allocator, struct budget, allocator), block, bytes, PLAIN);
}

static void *resize_with_reserve(struct allocator *allocator, void *block, size_t bytes) {
	return resize(CONTAINER_OF(allocator, struct budget, allocator_with_reserve), block, bytes,
	              bytes <= BUDGET_RESERVE_BYTES ? OVERDRAWN : PLAIN);
}

void budget_init(struct budget *budget, size_t limit_bytes) {
	*budget = (struct budget){
		.limit_bytes = limit_bytes,
		.owner = pthread_self(),
		.allocator = {resize_plain},
		.allocator_with_reserve = {resize_with_reserve},
	};
	list_init(&budget->caches);
}
