#include "text/thai.h"

void thai_dictionary_finish(void *entry) {
}

bool thai_find_breaks(struct cache *dictionaries, const uint32_t *codes, size_t count,
                      bool *may_break_after) {
	return true;
}
