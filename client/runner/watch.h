#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#include "protocol/buffer.h"

/*
 * Notices that a path has new contents, and that they are complete. stat finds the change, which
 * works through any symbolic link and on any file system. inotify on the file's folder makes that
 * prompt, and tells whether a writer still has the file open.
 */
struct watch {
	struct watcher *watcher;
	char *path;
	char *name; /* In the watched folder, with links resolved. */
	int folder; /* An inotify watch descriptor, or -1. */
	struct stat seen, taken;
	bool writing, closed;
	double rewritten_seconds; /* When it last changed other than by growing. */
	bool is_data; /* It may change all the time, or be held open by a program that appends. */
	bool forced;
};

struct watcher {
	int fd;                /* -1 if there is no inotify. */
	struct buffer watches; /* Pointers. */
	double due_seconds;
	bool busy; /* A look is due soon, so `fd` need not be polled. */
};

void watcher_init(struct watcher *watcher);
void watcher_finish(struct watcher *watcher);

/*
 * Call when `fd` is readable or the time is due. If it returns true, call watch_is_ready on
 * each watch.
 */
bool watcher_advance(struct watcher *watcher, bool readable, double now);

/* What is there now counts as taken. NULL when out of memory. */
struct watch *watch_create(struct watcher *watcher, const char *path, bool is_data);
void watch_destroy(struct watch *watch);

/* Whether it is time to read the file again, which may be missing. It then counts as taken. */
bool watch_is_ready(struct watch *watch, double now);

/* Whether it is still as it was when it was last ready, so that what was read of it is whole. */
bool watch_is_unchanged(const struct watch *watch);

/* Makes it ready once more, changed or not. */
void watch_force(struct watch *watch, double now);
