#pragma once

#include "base/budget.h"
#include "protocol/words.h"

/* Things by name, in a sorted array. All zeros is empty. */
struct index {
	struct index_entry {
		const char *name; /* Borrowed from the item. */
		void *item;
	} * entries;
	size_t count, capacity;
};

/* NULL past the last. */
static inline void *index_item(const struct index *index, size_t position) {
	return position < index->count ? index->entries[position].item : NULL;
}

/* Declares `name`, and visits each item in the order of their names. */
#define index_for_each(type, name, index)                               \
	for (size_t name##_at = 0; name##_at < (index)->count; name##_at++) \
		for (__typeof__(type) *(name) = index_item(index, name##_at); (name); (name) = NULL)

void index_finish(struct index *index);
void *index_find(const struct index *index, const char *name);

/* The entries from `first` up to `end`. */
struct index_range {
	size_t first, end;
};

/* Those whose names start with these bytes. */
struct index_range index_find_prefix(const struct index *index, const char *prefix, size_t bytes);

/* Offers names to a suggestion, and returns its text, which is empty if none is near. */
const char *index_suggest(const struct index *index, struct suggestion *suggestion);

/* Makes room for `count` more, so that adding them cannot fail. False when out of memory. */
bool index_reserve(struct index *index, struct budget *budget, size_t count);

/* The name must be new. False when out of memory. */
bool index_add(struct index *index, struct budget *budget, const char *name, void *item);

/* The name must be there. */
void index_remove(struct index *index, const char *name);
