#include "text/thai.h"

#include <string.h>
#include <thai/thwbrk.h>

/* About what libthai allocates for its dictionary. */
#define DICTIONARY_BYTES (640 << 10)

/* Longer than any phrase. libthai's time grows faster than the length of what it is given. */
#define MAX_RUN 256

struct dictionary {
	struct cache_entry entry;
	ThBrk *breaker; /* NULL if the dictionary's file is not installed. */
	size_t charged_bytes;
};

void thai_dictionary_finish(void *entry) {
	struct dictionary *dictionary = entry;
	if (dictionary->breaker) {
		th_brk_delete(dictionary->breaker);
	}
	budget_refund(dictionary->entry.cache->budget, dictionary->charged_bytes);
}

static struct dictionary *dictionary_get(struct cache *cache) {
	struct cache_key key = {"th", 2};
	struct dictionary *dictionary = cache_find(cache, &key);
	if (dictionary || !(dictionary = cache_add(cache, &key, sizeof *dictionary))) {
		return dictionary;
	}
	if (!budget_charge(cache->budget, DICTIONARY_BYTES)) {
		cache_discard(&dictionary->entry);
		return NULL;
	}
	dictionary->charged_bytes = DICTIONARY_BYTES;
	dictionary->entry.bytes += DICTIONARY_BYTES;
	dictionary->breaker = th_brk_new(NULL);
	return dictionary;
}

static bool break_run(struct cache *dictionaries, const thwchar_t *run, size_t length,
                      bool *may_break_after) {
	struct dictionary *dictionary = dictionary_get(dictionaries);
	if (!dictionary) {
		return false;
	}
	int starts[MAX_RUN];
	int count =
		dictionary->breaker ? th_brk_wc_find_breaks(dictionary->breaker, run, starts, MAX_RUN) : 0;
	memset(may_break_after, false, length - 1);
	for (int i = 0; i < count; i++) {
		if (starts[i] > 0 && (size_t)starts[i] < length) {
			may_break_after[starts[i] - 1] = true;
		}
	}
	cache_unref(&dictionary->entry);
	return true;
}

/* The letters and marks, without the digits and the currency sign. */
static bool is_thai(uint32_t code) {
	return code >= 0xe01 && code <= 0xe4e && code != 0xe3f;
}

bool thai_find_breaks(struct cache *dictionaries, const uint32_t *codes, size_t count,
                      bool *may_break_after) {
	for (size_t at = 0; at < count;) {
		thwchar_t run[MAX_RUN + 1];
		size_t length = 0;
		for (; at + length < count && length < MAX_RUN && is_thai(codes[at + length]); length++) {
			run[length] = codes[at + length];
		}
		run[length] = 0;
		if (length > 1 && !break_run(dictionaries, run, length, may_break_after + at)) {
			return false;
		}
		at += length ?: 1;
	}
	return true;
}
