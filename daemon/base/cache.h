#pragma once

#include <stdint.h>

#include "base/budget.h"

/* A struct with no padding, and then a string or a file, if any. */
struct cache_key {
	const void *head;
	size_t head_bytes;
	const void *tail;
	size_t tail_bytes;
};

/* The first member of whatever a cache holds. */
struct cache_entry {
	struct cache *cache;
	struct cache_key key; /* A copy. A NUL follows its tail. */
	uint64_t hash;
	struct cache_entry *next_in_bucket;
	struct list idle_link;
	size_t bytes; /* Its owner adds what hangs from it, before letting go. */
	int references;
};

/*
 * Shared things, by key. Those that nobody holds are idle: they go, oldest first, when they pass
 * the cache's limit or the budget needs room. The newest is spared the limit, unless that is 0.
 */
struct cache {
	struct budget *budget;
	struct budget_cache pressure;
	void (*finish)(void *entry);
	struct cache_entry **buckets;
	size_t bucket_count, count;
	struct list idle;
	size_t idle_bytes, idle_limit_bytes;
};

/* `finish` lets go of what hangs from an entry, which may be only partly made. */
void cache_init(struct cache *cache, struct budget *budget, size_t idle_limit_bytes,
                void (*finish)(void *entry));

/* Every entry must be idle. */
void cache_finish(struct cache *cache);

/* A reference, or NULL. */
void *cache_find(struct cache *cache, const struct cache_key *key);

/* A reference to a new, zeroed entry. NULL when out of memory. */
void *cache_add(struct cache *cache, const struct cache_key *key, size_t entry_bytes);

void cache_ref(struct cache_entry *entry);
void cache_unref(struct cache_entry *entry);

/* Takes back a cache_add whose entry could not be completed. */
void cache_discard(struct cache_entry *entry);

uint64_t cache_hash(const struct cache_key *key);
