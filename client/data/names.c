#include "client/data/names.h"

#include <ctype.h>
#include <string.h>

#include "protocol/words.h"

bool names_parse(struct names *names, const char *list, struct fault *fault) {
	buffer_append(&names->storage, list, list ? strlen(list) + 1 : 0);
	for (char *rest = names->storage.data, *item; (item = strsep(&rest, ","));) {
		if (names->count == NAMES_MOST) {
			return fault_usage(fault, "%.20s... has more than %d names", list, NAMES_MOST);
		}
		for (char *end = strchr(item, '\0'); end > item && isspace((unsigned char)end[-1]);) {
			*--end = '\0';
		}
		names->items[names->count++] = words_skip_space(item);
	}
	return !names->storage.failed || fault_no_memory(fault);
}

void names_finish(struct names *names) {
	buffer_finish(&names->storage);
}

bool name_is_number(const char *name) {
	return *name && !name[strspn(name, "0123456789")];
}

bool names_have_heading(const struct names *names) {
	for (size_t i = 0; i < names->count; i++) {
		if (!name_is_number(names->items[i])) {
			return true;
		}
	}
	return false;
}

bool name_is_any_of(const char *text, const char *const *words) {
	while (*words && strcasecmp(text, *words) != 0) {
		words++;
	}
	return *words;
}
