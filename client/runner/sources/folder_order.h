#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * The order of a folder's files, with those of its subfolders. The folder is read anew for each, so
 * files may come and go, and no list of them is kept.
 */
struct folder_order {
	const char *folder;
	uint64_t seed; /* 0 for the order of their paths, in which numbers sort as numbers. */
	void *skipped; /* A tree for tsearch. */
};

void folder_order_finish(struct folder_order *order);

/*
 * The path of the first file after `current`, which may be NULL. The caller frees it. NULL at the
 * end, with errno 0, or if the folder cannot be read.
 */
char *folder_order_next(struct folder_order *order, const char *current);

/* Leaves a file out until it changes. */
void folder_order_skip(struct folder_order *order, const char *path);
