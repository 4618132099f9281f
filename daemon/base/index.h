#pragma once

#include "base/budget.h"

/* Things by name, in a sorted array. All zeros is empty. */
struct index {
	struct index_entry {
		const char *name; /* Borrowed from the item. */
		void *item;
	} * entries;
	size_t count, capacity;
};

void index_finish(struct index *index);
void *index_find(const struct index *index, const char *name);

/* The name must be new. False when out of memory. */
bool index_add(struct index *index, struct budget *budget, const char *name, void *item);

/* The name must be there. */
void index_remove(struct index *index, const char *name);
