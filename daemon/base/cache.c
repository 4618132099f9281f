#include "base/cache.h"

#include <string.h>

#define FIRST_BUCKETS 16

static uint64_t mix(uint64_t hash, uint64_t word) {
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 32;
}

static uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, size_t length) {
	uint64_t word;
	for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
		memcpy(&word, bytes, sizeof word);
		hash = mix(hash, word);
	}
	if (!length) {
		return hash;
	}
	for (word = length; length; length--) {
		word = word << 8 | *bytes++;
	}
	return mix(hash, word);
}

uint64_t cache_hash(const struct cache_key *key) {
	uint64_t hash = hash_bytes(0, key->head, key->head_bytes);
	return key->tail_bytes ? hash_bytes(hash, key->tail, key->tail_bytes) : hash;
}

static bool keys_equal(const struct cache_key *a, const struct cache_key *b) {
	return a->head_bytes == b->head_bytes && a->tail_bytes == b->tail_bytes &&
	       memcmp(a->head, b->head, a->head_bytes) == 0 &&
	       (!a->tail_bytes || memcmp(a->tail, b->tail, a->tail_bytes) == 0);
}

static struct cache_entry **bucket_of(const struct cache *cache, uint64_t hash) {
	return &cache->buckets[hash & (cache->bucket_count - 1)];
}

static void link_entry(struct cache *cache, struct cache_entry *entry) {
	struct cache_entry **bucket = bucket_of(cache, entry->hash);
	entry->next_in_bucket = *bucket;
	*bucket = entry;
}

void cache_discard(struct cache_entry *entry) {
	struct cache *cache = entry->cache;
	struct cache_entry **link = bucket_of(cache, entry->hash);
	while (*link != entry) {
		link = &(*link)->next_in_bucket;
	}
	*link = entry->next_in_bucket;
	cache->count--;
	cache->finish(entry);
	budget_free(entry);
}

static void leave_idle(struct cache_entry *entry) {
	list_remove(&entry->idle_link);
	entry->cache->idle_bytes -= entry->bytes;
}

static bool evict_oldest(struct budget_cache *pressure) {
	struct cache *cache = CONTAINER_OF(pressure, struct cache, pressure);
	if (list_empty(&cache->idle)) {
		return false;
	}
	struct cache_entry *entry = CONTAINER_OF(cache->idle.next, struct cache_entry, idle_link);
	leave_idle(entry);
	cache_discard(entry);
	return true;
}

void cache_init(struct cache *cache, struct budget *budget, size_t idle_limit_bytes,
                void (*finish)(void *entry)) {
	*cache = (struct cache){.budget = budget,
	                        .pressure.evict = evict_oldest,
	                        .finish = finish,
	                        .idle_limit_bytes = idle_limit_bytes};
	list_init(&cache->idle);
	budget_add_cache(budget, &cache->pressure);
}

void cache_finish(struct cache *cache) {
	while (evict_oldest(&cache->pressure)) {
	}
	budget_remove_cache(&cache->pressure);
	budget_free(cache->buckets);
}

void cache_ref(struct cache_entry *entry) {
	if (entry->references++ == 0) {
		leave_idle(entry);
	}
}

void cache_unref(struct cache_entry *entry) {
	struct cache *cache = entry->cache;
	if (--entry->references) {
		return;
	}
	if (!cache->idle_limit_bytes) {
		cache_discard(entry);
		return;
	}
	while (cache->idle_bytes + entry->bytes > cache->idle_limit_bytes &&
	       evict_oldest(&cache->pressure)) {
	}
	list_append(&cache->idle, &entry->idle_link);
	cache->idle_bytes += entry->bytes;
}

void *cache_find(struct cache *cache, const struct cache_key *key) {
	if (!cache->count) {
		return NULL;
	}
	uint64_t hash = cache_hash(key);
	struct cache_entry *entry = *bucket_of(cache, hash);
	while (entry && !(entry->hash == hash && keys_equal(&entry->key, key))) {
		entry = entry->next_in_bucket;
	}
	if (entry) {
		cache_ref(entry);
	}
	return entry;
}

static bool grow(struct cache *cache) {
	size_t old_count = cache->bucket_count, count = MAX(FIRST_BUCKETS, 2 * old_count);
	struct cache_entry **old = cache->buckets;
	struct cache_entry **buckets = budget_calloc(cache->budget, count, sizeof *buckets);
	if (!buckets) {
		return false;
	}
	cache->buckets = buckets;
	cache->bucket_count = count;
	for (size_t i = 0; i < old_count; i++) {
		for (struct cache_entry *entry = old[i], *next; entry; entry = next) {
			next = entry->next_in_bucket;
			link_entry(cache, entry);
		}
	}
	budget_free(old);
	return true;
}

void *cache_add(struct cache *cache, const struct cache_key *key, size_t entry_bytes) {
	if (cache->count >= cache->bucket_count && !grow(cache)) {
		return NULL;
	}
	size_t bytes = entry_bytes + key->head_bytes + key->tail_bytes + 1;
	struct cache_entry *entry = budget_calloc(cache->budget, 1, bytes);
	if (!entry) {
		return NULL;
	}
	char *head = (char *)entry + entry_bytes, *tail = head + key->head_bytes;
	memcpy(head, key->head, key->head_bytes);
	if (key->tail_bytes) {
		memcpy(tail, key->tail, key->tail_bytes);
	}
	*entry = (struct cache_entry){.cache = cache,
	                              .key = {head, key->head_bytes, tail, key->tail_bytes},
	                              .hash = cache_hash(key),
	                              .bytes = bytes,
	                              .references = 1};
	link_entry(cache, entry);
	cache->count++;
	return entry;
}
