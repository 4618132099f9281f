#include "base/index.h"

#include <string.h>

/* The first entry whose start compares to the prefix as `least` or more: 0 for equal, 1 for after.
 */
static size_t bisect(const struct index *index, const char *prefix, size_t bytes, int least) {
	size_t low = 0, high = index->count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (strncmp(index->entries[middle].name, prefix, bytes) < least) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

/* Where the name is among the entries, or would go. */
static size_t index_locate(const struct index *index, const char *name) {
	return bisect(index, name, strlen(name) + 1, 0);
}

struct index_range index_find_prefix(const struct index *index, const char *prefix, size_t bytes) {
	return (struct index_range){bisect(index, prefix, bytes, 0), bisect(index, prefix, bytes, 1)};
}

const char *index_suggest(const struct index *index, struct suggestion *suggestion) {
	for (size_t i = 0; i < MIN(index->count, SUGGESTION_MAX_OFFERS); i++) {
		suggestion_offer(suggestion, index->entries[i].name);
	}
	return suggestion_text(suggestion, "");
}

bool index_reserve(struct index *index, struct budget *budget, size_t count) {
	return count == 0 || budget_reserve(budget, &index->entries, &index->capacity,
	                                    index->count + count, sizeof *index->entries);
}

void index_finish(struct index *index) {
	budget_free(index->entries);
	*index = (struct index){0};
}

void *index_find(const struct index *index, const char *name) {
	size_t at = index_locate(index, name);
	return at < index->count && strcmp(index->entries[at].name, name) == 0 ? index->entries[at].item
	                                                                       : NULL;
}

bool index_add(struct index *index, struct budget *budget, const char *name, void *item) {
	if (!index_reserve(index, budget, 1)) {
		return false;
	}
	size_t at = index_locate(index, name);
	memmove(index->entries + at + 1, index->entries + at,
	        (index->count++ - at) * sizeof *index->entries);
	index->entries[at] = (struct index_entry){name, item};
	return true;
}

void index_remove(struct index *index, const char *name) {
	size_t at = index_locate(index, name);
	memmove(index->entries + at, index->entries + at + 1,
	        (--index->count - at) * sizeof *index->entries);
}
