#pragma once

#include <cJSON.h>

#include "client/command.h"
#include "client/run/schedule.h"

enum entry_kind {
	ENTRY_OBJECT,
	ENTRY_SETTING, /* theme, show, display or load. */
	ENTRY_AT,
	ENTRY_EVERY,
};

/* One line of a screen file, or one command of the daemon's dump. It owns all that it points to. */
struct entry {
	enum entry_kind kind;
	unsigned long line;
	const struct op *op; /* NULL for `every`. */
	char *key;           /* Names the object or setting that it changes. NULL for `every`. */
	cJSON *fields;       /* The command, without what a file or a program supplies. */
	struct buffer words; /* The same, as C strings for command_parse. */

	char *exec, *on;
	char *file;                            /* An absolute path. */
	char *video;                           /* A video's file=: an absolute path, or a URL. */
	double every_seconds, timeout_seconds; /* 0 when not given. */
	/* The words that say how data is read, as C strings, and whether any is not a field. */
	struct buffer reading;
	bool has_options;
	struct schedule schedule;

	bool implied;    /* A group that only its members name. */
	bool unmatched;  /* An `at` line that the file's other version lacks. */
	bool lacks_data; /* When it was last sent, its job had to supply the data again. */
	bool file_sent;  /* The daemon took the file's contents together with the fields. */
};

/* All zeros is an empty list. */
struct entry_list {
	struct buffer items;
	struct buffer index;    /* Pointers to the objects and settings, in the order of their keys. */
	struct buffer at_lines; /* Pointers. */
};

void entry_finish(struct entry *entry);

/* Sets `key` from `op` and `fields`. False when out of memory. */
bool entry_make_key(struct entry *entry);

/* NULL for a setting. */
const char *entry_id(const struct entry *entry);

static inline bool entry_has_source(const struct entry *entry) {
	return entry->exec || entry->file || entry->video;
}

/* Whether both take their data from the same place, in the same way. */
bool entry_has_same_source(const struct entry *a, const struct entry *b);

/* Whether both say the same. */
bool entry_equal(const struct entry *a, const struct entry *b);

/* Parses its words again, so that data can be added. The command needs finishing even on a fault.
 */
bool entry_open_command(const struct entry *entry, struct command *command, struct fault *fault);

/* Reads a regular file into the command, as file= does. */
bool entry_attach_file(struct command *command, const char *path, struct fault *fault);

void entry_list_finish(struct entry_list *list);

static inline size_t entry_list_count(const struct entry_list *list) {
	return list->items.length / sizeof(struct entry);
}

/* Takes the entry over, or else finishes it and returns false. */
bool entry_list_add(struct entry_list *list, struct entry *entry);

/*
 * Readies the functions below, until the next entry is added. Of entries with one key, the index
 * has the earliest line first. False when out of memory.
 */
bool entry_list_index(struct entry_list *list);

/* The object or setting with that key, or NULL. `list` may be NULL. */
struct entry *entry_list_find(const struct entry_list *list, const char *key);
struct entry *entry_list_find_object(const struct entry_list *list, const char *id);

/* The `at` line with that index, or NULL past the last. `list` may be NULL. */
struct entry *entry_list_at_line(const struct entry_list *list, size_t index);

/* Declares `item`, and visits each entry in the order of adding. */
#define entry_list_for_each(item, list)                              \
	for (struct entry * (item) = (struct entry *)(list)->items.data; \
	     (item) && (char *)(item) < (list)->items.data + (list)->items.length; (item)++)
