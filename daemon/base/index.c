#include "base/index.h"

#include <string.h>

/* Where the name is, or would go. */
static size_t locate(const struct index *index, const char *name) {
	size_t low = 0, high = index->count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (strcmp(index->entries[middle].name, name) < 0) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

void index_finish(struct index *index) {
	budget_free(index->entries);
	*index = (struct index){0};
}

void *index_find(const struct index *index, const char *name) {
	size_t at = locate(index, name);
	return at < index->count && strcmp(index->entries[at].name, name) == 0 ? index->entries[at].item
	                                                                       : NULL;
}

bool index_add(struct index *index, struct budget *budget, const char *name, void *item) {
	if (!budget_reserve(budget, &index->entries, &index->capacity, index->count + 1,
	                    sizeof *index->entries)) {
		return false;
	}
	size_t at = locate(index, name);
	memmove(index->entries + at + 1, index->entries + at,
	        (index->count++ - at) * sizeof *index->entries);
	index->entries[at] = (struct index_entry){name, item};
	return true;
}

void index_remove(struct index *index, const char *name) {
	size_t at = locate(index, name);
	memmove(index->entries + at, index->entries + at + 1,
	        (--index->count - at) * sizeof *index->entries);
}
