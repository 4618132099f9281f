#pragma once

#include <sys/stat.h>

#include "client/runner/base/loop.h"

/*
 * Notices that a path has new contents, and that they are complete. stat finds the change, which
 * works through any symbolic link and on any file system. inotify on the file's folder makes that
 * prompt, and tells whether a writer may still have the file open.
 */
struct watch {
	struct watcher *watcher;
	/* It is time to read the file again, which may be missing. It must not destroy any watch. */
	void (*changed)(void *owner);
	void *owner;
	char *path;
	char *name; /* In the watched folder, with links resolved. */
	int folder; /* An inotify watch descriptor, or -1. */
	struct stat seen, taken;
	bool writing, closed;
	double changed_seconds;
	double rewritten_seconds; /* When it last changed other than by growing. */
	bool is_data; /* It may change all the time, or be held open by a program that appends. */
	bool forced;
	struct list link;
};

struct watcher {
	int fd; /* -1 if there is no inotify. */
	struct event *event;
	struct timer timer;
	struct list watches;
	bool busy; /* A look is due soon, so `fd` need not be polled. */
};

void watcher_init(struct watcher *watcher, struct loop *loop);
void watcher_finish(struct watcher *watcher);

/* What is there now counts as taken. */
struct watch *watch_create(struct watcher *watcher, const char *path, bool is_data,
                           void (*changed)(void *owner), void *owner);
void watch_destroy(struct watch *watch);

/* Whether it is still as it was when `changed` was called, so that what was read of it is whole. */
bool watch_is_unchanged(const struct watch *watch);

/* Has `changed` called once more, whether the file changes or not. */
void watch_force(struct watch *watch);
