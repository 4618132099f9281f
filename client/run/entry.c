#include "client/run/entry.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "client/payload.h"
#include "protocol/json.h"
#include "protocol/limits.h"

/* No op's name starts with this, so an object's key is never a setting's. */
#define OBJECT_MARK "#"

void entry_finish(struct entry *entry) {
	free(entry->key);
	cJSON_Delete(entry->fields);
	buffer_finish(&entry->words);
	buffer_finish(&entry->reading);
	free(entry->exec);
	free(entry->video);
	free(entry->on);
	free(entry->file);
}

const char *entry_id(const struct entry *entry) {
	return json_string(entry->fields, "id");
}

bool entry_make_key(struct entry *entry) {
	const char *id = entry_id(entry);
	const char *which = json_string(entry->fields, entry->op == &ops[OP_LOAD] ? "name" : "screen");
	int length = id ? asprintf(&entry->key, OBJECT_MARK "%s", id)
	                : asprintf(&entry->key, "%s %s", entry->op->name, which ? which : "");
	if (length < 0) {
		entry->key = NULL;
	}
	return entry->key;
}

static bool texts_equal(const char *a, const char *b) {
	return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool buffers_equal(const struct buffer *a, const struct buffer *b) {
	return a->length == b->length && (!a->length || memcmp(a->data, b->data, a->length) == 0);
}

bool entry_has_same_source(const struct entry *a, const struct entry *b) {
	return a->op == b->op && texts_equal(a->key, b->key) && texts_equal(a->exec, b->exec) &&
	       texts_equal(a->video, b->video) && texts_equal(a->file, b->file) &&
	       a->every_seconds == b->every_seconds && buffers_equal(&a->reading, &b->reading);
}

bool entry_equal(const struct entry *a, const struct entry *b) {
	return a->kind == b->kind && entry_has_same_source(a, b) && texts_equal(a->on, b->on) &&
	       buffers_equal(&a->words, &b->words) && a->schedule.minute == b->schedule.minute &&
	       a->schedule.days == b->schedule.days;
}

bool entry_open_command(const struct entry *entry, struct command *command, struct fault *fault) {
	struct buffer words = {0};
	for (size_t at = 0; at < entry->words.length; at += strlen(entry->words.data + at) + 1) {
		char *word = entry->words.data + at;
		buffer_append(&words, &word, sizeof word);
	}
	*command = (struct command){0};
	bool valid =
		words.failed || entry->words.failed
			? fault_no_memory(fault)
			: command_parse(command, (char **)words.data, words.length / sizeof(char *), fault);
	buffer_finish(&words);
	return valid;
}

/* Reading a pipe or a device could hold up every other tile. */
bool entry_attach_file(struct command *command, const char *path, struct fault *fault) {
	const char *name = strrchr(path, '/') + 1;
	struct stat status;
	if (stat(path, &status) < 0) {
		return fault_at(fault, 0, "cannot read %.200s: %s", name, strerror(errno));
	}
	if (!S_ISREG(status.st_mode)) {
		return fault_at(fault, 0, "%.200s is %s", name,
		                S_ISDIR(status.st_mode) ? "a folder: add every= for a slide show"
		                                        : "not a regular file: use exec='cat ...'");
	}
	command->file = path;
	return payload_attach(command, fault);
}

void entry_list_finish(struct entry_list *list) {
	entry_list_for_each(entry, list) {
		entry_finish(entry);
	}
	buffer_finish(&list->items);
	buffer_finish(&list->index);
	buffer_finish(&list->at_lines);
}

bool entry_list_add(struct entry_list *list, struct entry *entry) {
	buffer_append(&list->items, entry, sizeof *entry);
	if (list->items.failed) {
		entry_finish(entry);
	}
	return !list->items.failed;
}

static int compare_entries(const void *a, const void *b) {
	const struct entry *first = *(struct entry *const *)a, *second = *(struct entry *const *)b;
	int order = strcmp(first->key, second->key);
	return order ? order : (first->line > second->line) - (first->line < second->line);
}

bool entry_list_index(struct entry_list *list) {
	buffer_truncate(&list->index, 0);
	buffer_truncate(&list->at_lines, 0);
	entry_list_for_each(entry, list) {
		if (entry->kind != ENTRY_EVERY) {
			buffer_append(entry->kind == ENTRY_AT ? &list->at_lines : &list->index, &entry,
			              sizeof entry);
		}
	}
	if (list->index.length) {
		qsort(list->index.data, list->index.length / sizeof(void *), sizeof(void *),
		      compare_entries);
	}
	return !list->index.failed && !list->at_lines.failed;
}

struct entry *entry_list_at_line(const struct entry_list *list, size_t index) {
	return list && index < list->at_lines.length / sizeof(void *)
	           ? ((struct entry **)list->at_lines.data)[index]
	           : NULL;
}

static int compare_key(const void *key, const void *item) {
	return strcmp(key, (*(struct entry *const *)item)->key);
}

struct entry *entry_list_find(const struct entry_list *list, const char *key) {
	if (!list || !list->index.length) {
		return NULL;
	}
	struct entry **found = bsearch(key, list->index.data, list->index.length / sizeof(void *),
	                               sizeof(void *), compare_key);
	return found ? *found : NULL;
}

struct entry *entry_list_find_object(const struct entry_list *list, const char *id) {
	char key[sizeof OBJECT_MARK + LIMIT_NAME_BYTES];
	snprintf(key, sizeof key, OBJECT_MARK "%s", id);
	return entry_list_find(list, key);
}
