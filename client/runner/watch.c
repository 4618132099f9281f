#include "client/runner/watch.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "protocol/macros.h"

/* Editors and git save in several steps, so a file must stay the same for this long. */
#define SETTLE_SECONDS 0.15
#define IDLE_SECONDS 2.0
/* A program that keeps a new data file open for this long is taken to be appending to it. */
#define REWRITE_SECONDS 10
#define EVENTS (IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_DELETE | IN_EXCL_UNLINK)

static struct watch **watches(const struct watcher *watcher) {
	return (struct watch **)watcher->watches.data;
}

static size_t watch_count(const struct watcher *watcher) {
	return watcher->watches.length / sizeof(struct watch *);
}

void watcher_init(struct watcher *watcher) {
	*watcher = (struct watcher){.fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
}

void watcher_finish(struct watcher *watcher) {
	if (watcher->fd >= 0) {
		close(watcher->fd);
	}
	buffer_finish(&watcher->watches);
}

static void look_soon(struct watcher *watcher, double now) {
	if (!watcher->busy) {
		watcher->busy = true;
		watcher->due_seconds = now + SETTLE_SECONDS;
	}
}

static void take_event(struct watch *watch, const struct inotify_event *event) {
	if (event->mask & IN_Q_OVERFLOW) {
		watch->writing = false;
	} else if (event->wd == watch->folder && event->len && !strcmp(event->name, watch->name)) {
		watch->writing = event->mask & IN_MODIFY;
		watch->closed = event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO);
	}
}

static void read_events(struct watcher *watcher) {
	alignas(struct inotify_event) char data[4096];
	for (ssize_t count; watcher->fd >= 0 && (count = read(watcher->fd, data, sizeof data)) > 0;) {
		for (const char *at = data; at < data + count;) {
			const struct inotify_event *event = (const struct inotify_event *)at;
			for (size_t i = 0; i < watch_count(watcher); i++) {
				take_event(watches(watcher)[i], event);
			}
			at += sizeof *event + event->len;
		}
	}
}

bool watcher_advance(struct watcher *watcher, bool readable, double now) {
	if (now < watcher->due_seconds) {
		if (readable) {
			look_soon(watcher, now);
		}
		return false;
	}
	read_events(watcher);
	watcher->busy = false;
	watcher->due_seconds = now + IDLE_SECONDS;
	return true;
}

/* All zeros for a file that is missing. */
static struct stat look_at(const char *path) {
	struct stat status;
	return stat(path, &status) == 0 ? status : (struct stat){0};
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The time of the last change of status is one that no program can set back. */
static bool is_same_version(const struct stat *a, const struct stat *b) {
	return is_same_file(a, b) && a->st_size == b->st_size &&
	       a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

/* Watches of one folder share their descriptor. */
static void release_folder(const struct watcher *watcher, int folder) {
	for (size_t i = 0; i < watch_count(watcher); i++) {
		if (watches(watcher)[i]->folder == folder) {
			return;
		}
	}
	if (folder >= 0) {
		inotify_rm_watch(watcher->fd, folder);
	}
}

/* Watches the folder that the path now leads to. For a missing file, that is the one it names. */
static void follow_path(struct watch *watch) {
	char *path = realpath(watch->path, NULL);
	if (!path && (watch->name || !(path = strdup(watch->path)))) {
		return;
	}
	char *slash = strrchr(path, '/');
	*slash = '\0';
	int before = watch->folder;
	watch->folder = inotify_add_watch(watch->watcher->fd, *path ? path : "/", EVENTS);
	watch->writing &=
		watch->folder == before && strcmp(slash + 1, watch->name ? watch->name : "") == 0;
	free(watch->name);
	watch->name = memmove(path, slash + 1, strlen(slash + 1) + 1);
	release_folder(watch->watcher, before);
}

struct watch *watch_create(struct watcher *watcher, const char *path, bool is_data) {
	struct watch *watch = calloc(1, sizeof *watch);
	if (!watch || !buffer_reserve(&watcher->watches, sizeof watch) ||
	    !(watch->path = strdup(path))) {
		buffer_truncate(&watcher->watches, watcher->watches.length);
		free(watch);
		return NULL;
	}
	buffer_append(&watcher->watches, &watch, sizeof watch);
	watch->watcher = watcher;
	watch->folder = -1;
	watch->is_data = is_data;
	follow_path(watch);
	watch->seen = watch->taken = look_at(path);
	return watch;
}

void watch_destroy(struct watch *watch) {
	if (!watch) {
		return;
	}
	struct watcher *watcher = watch->watcher;
	size_t index = 0;
	while (watches(watcher)[index] != watch) {
		index++;
	}
	watches(watcher)[index] = watches(watcher)[watch_count(watcher) - 1];
	buffer_truncate(&watcher->watches, watcher->watches.length - sizeof watch);
	release_folder(watcher, watch->folder);
	free(watch->path);
	free(watch->name);
	free(watch);
}

static bool is_complete(const struct watch *watch, bool settled, double now) {
	if (!watch->is_data) {
		return settled && !watch->writing;
	}
	return watch->writing ? now > watch->rewritten_seconds + REWRITE_SECONDS
	                      : settled || watch->closed;
}

bool watch_is_ready(struct watch *watch, double now) {
	struct stat current = look_at(watch->path);
	bool settled = is_same_version(&current, &watch->seen);
	if (!settled) {
		if (!is_same_file(&current, &watch->seen) || current.st_size <= watch->seen.st_size) {
			watch->rewritten_seconds = now;
		}
		watch->seen = current;
		follow_path(watch);
		look_soon(watch->watcher, now);
	}
	/* A writer may have begun since the events were read. */
	if (watch->forced || !is_same_version(&current, &watch->taken)) {
		read_events(watch->watcher);
		if (is_complete(watch, settled, now)) {
			watch->taken = current;
			watch->forced = watch->closed = false;
			return true;
		}
	}
	return false;
}

bool watch_is_unchanged(const struct watch *watch) {
	struct stat current = look_at(watch->path);
	return is_same_version(&current, &watch->taken);
}

void watch_force(struct watch *watch, double now) {
	watch->forced = true;
	look_soon(watch->watcher, now);
}
