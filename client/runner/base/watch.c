#include "client/runner/base/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "client/connection/link.h"
#include "client/runner/base/memory.h"

/* Editors and git save in several steps, so a file must stay the same for this long. */
#define SETTLE_SECONDS 0.15
#define IDLE_SECONDS 2.0
/* A program that keeps a new data file open for this long is taken to be appending to it. */
#define REWRITE_SECONDS 10
#define EVENTS (IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_DELETE | IN_EXCL_UNLINK)

#define watcher_for_each(item, watcher) list_for_each(struct watch, item, &(watcher)->watches, link)

static void look_soon(struct watcher *watcher) {
	if (!watcher->busy) {
		watcher->busy = true;
		event_del(watcher->event);
		timer_start_real(&watcher->timer, SETTLE_SECONDS);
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
			watcher_for_each(watch, watcher) {
				take_event(watch, event);
			}
			at += sizeof *event + event->len;
		}
	}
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
	watcher_for_each(watch, watcher) {
		if (watch->folder == folder) {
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

struct watch *watch_create(struct watcher *watcher, const char *path, bool is_data,
                           void (*changed)(void *owner), void *owner) {
	struct watch *watch = memory_allocate(sizeof *watch);
	*watch =
		(struct watch){watcher, changed, owner, text_copy(path), .folder = -1, .is_data = is_data};
	list_append(&watcher->watches, &watch->link);
	follow_path(watch);
	watch->seen = watch->taken = look_at(path);
	return watch;
}

void watch_destroy(struct watch *watch) {
	if (watch) {
		list_remove(&watch->link);
		release_folder(watch->watcher, watch->folder);
		free(watch->path);
		free(watch->name);
		free(watch);
	}
}

/*
 * Setting a file's times, as touch -c does, is reported as a write that no close follows. A lease
 * is granted only while nobody has the file open for writing, so it settles the question. Without
 * the right to take one, a file that has been still for long is taken to be complete.
 */
static bool has_writer(const struct watch *watch, double now) {
	int fd = watch->writing ? open(watch->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
	if (fd < 0) {
		return false;
	}
	bool is_open = fcntl(fd, F_SETLEASE, F_RDLCK) < 0 &&
	               (errno == EAGAIN || now < watch->changed_seconds + REWRITE_SECONDS);
	close(fd);
	return is_open;
}

static bool is_complete(const struct watch *watch, bool settled, double now) {
	if (has_writer(watch, now)) {
		return watch->is_data && now > watch->rewritten_seconds + REWRITE_SECONDS;
	}
	return settled || (watch->is_data && watch->closed);
}

static bool is_ready(struct watch *watch, double now) {
	struct stat current = look_at(watch->path);
	bool settled = is_same_version(&current, &watch->seen);
	if (!settled) {
		if (!is_same_file(&current, &watch->seen) || current.st_size <= watch->seen.st_size) {
			watch->rewritten_seconds = now;
		}
		watch->changed_seconds = now;
		watch->seen = current;
		follow_path(watch);
		look_soon(watch->watcher);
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

void watch_force(struct watch *watch) {
	watch->forced = true;
	look_soon(watch->watcher);
}

static void look(void *owner) {
	struct watcher *watcher = owner;
	read_events(watcher);
	watcher->busy = false;
	timer_start_real(&watcher->timer, IDLE_SECONDS);
	if (watcher->fd >= 0) {
		event_add(watcher->event, NULL);
	}
	watcher_for_each(watch, watcher) {
		if (is_ready(watch, link_clock_seconds())) {
			watch->changed(watch->owner);
		}
	}
}

static void handle_events(evutil_socket_t fd, short what, void *data) {
	look_soon(data);
}

void watcher_init(struct watcher *watcher, struct loop *loop) {
	/* A writer that opens a file during the moment of a lease causes this signal. */
	signal(SIGIO, SIG_IGN);
	*watcher = (struct watcher){.fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
	watcher->event =
		memory_check(event_new(loop->base, watcher->fd, EV_READ, handle_events, watcher));
	list_init(&watcher->watches);
	timer_init(&watcher->timer, loop, look, watcher);
	look(watcher);
}

void watcher_finish(struct watcher *watcher) {
	event_free(watcher->event);
	timer_finish(&watcher->timer);
	if (watcher->fd >= 0) {
		close(watcher->fd);
	}
}
