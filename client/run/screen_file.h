#pragma once

#include "client/run/entry.h"

/* A running command holds a descriptor, and a process usually gets 1,024. */
#define SCREEN_FILE_MAX_SOURCES 500
#define SCREEN_FILE_MAX_BYTES (4 << 20)

/* A screen file that has been read and checked. All zeros is an empty one. */
struct screen_file {
	const char *name;        /* For messages. */
	const char *owner;       /* Its absolute path, which marks its objects. */
	char *folder;            /* Where it really is, with links resolved. */
	const struct link *link; /* Where a picture's conversion asks for the screen's size, or NULL. */
	struct entry_list entries;
};

/*
 * Both report every mistake with its line, and return whether there was none. `name` and `owner`
 * must be set, and for parsing `folder` too. The file needs finishing either way.
 */
bool screen_file_read(struct screen_file *file, const char *path);
bool screen_file_parse(struct screen_file *file, const char *data, size_t bytes);

void screen_file_finish(struct screen_file *file);

/* Writes "NAME:LINE: message" to standard error. */
void screen_file_report(const struct screen_file *file, unsigned long line, const char *message);
