#include "client/runner/base/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/command/report.h"
#include "protocol/json.h"

void *memory_check(void *block) {
	if (!block) {
		_exit(report_no_memory());
	}
	return block;
}

static void *allocate_for_json(size_t bytes) {
	return memory_check(malloc(bytes));
}

void memory_take_over_json(void) {
	cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
}

void *memory_allocate(size_t bytes) {
	return memory_check(calloc(1, MAX(bytes, 1)));
}

void memory_return_free(void) {
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

char *text_copy(const char *text) {
	return text ? memory_check(strdup(text)) : NULL;
}

char *text_format(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	char *text;
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return memory_check(length < 0 ? NULL : text);
}

void text_replace(char **slot, const char *text) {
	char *copy = text_copy(text);
	free(*slot);
	*slot = copy;
}

void json_set(cJSON *object, const char *name, cJSON *value) {
	if (json_member(object, name)) {
		cJSON_ReplaceItemInObjectCaseSensitive(object, name, value);
	} else {
		cJSON_AddItemToObject(object, name, value);
	}
}

void json_set_string(cJSON *object, const char *name, const char *text) {
	json_set(object, name, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void json_set_number(cJSON *object, const char *name, double number) {
	json_set(object, name, cJSON_CreateNumber(number));
}

void json_set_all(cJSON *object, const cJSON *from) {
	const cJSON *member;
	cJSON_ArrayForEach(member, from) {
		json_set(object, member->string, cJSON_Duplicate(member, true));
	}
}

unsigned text_hash(unsigned hash, const char *text) {
	for (; text && *text; text++) {
		hash = (hash ^ (unsigned char)*text) * 16777619;
	}
	return hash;
}

char *json_canonical(const cJSON *object) {
	cJSON *unsorted = cJSON_CreateObject();
	const cJSON *member;
	cJSON_ArrayForEach(member, object) {
		cJSON_AddItemReferenceToObject(unsorted, member->string, (cJSON *)member);
	}
	cJSON *sorted = cJSON_CreateObject();
	while (unsorted->child) {
		cJSON *least = unsorted->child;
		for (cJSON *other = least->next; other; other = other->next) {
			least = strcmp(other->string, least->string) < 0 ? other : least;
		}
		cJSON_AddItemToArray(sorted, cJSON_DetachItemViaPointer(unsorted, least));
	}
	char *text = cJSON_PrintUnformatted(sorted);
	cJSON_Delete(sorted);
	cJSON_Delete(unsorted);
	return text;
}
