/* scanout run: the loop that keeps a screen file on the screen. */

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "client/cli.h"
#include "client/json_text.h"
#include "client/run/apply.h"
#include "client/run/jobs.h"
#include "client/run/timetable.h"
#include "client/run/trial.h"
#include "protocol/socket_path.h"

/* The longest sleep, which is how late a change of the wall clock may be noticed. */
#define MAX_SLEEP_SECONDS 2.0
#define RECONNECT_SECONDS 0.5

/* The descriptors that come before those of the jobs. */
enum slot {
	SLOT_STOP,
	SLOT_SIGNALS,
	SLOT_EVENTS,
	SLOT_WATCHER,
	SLOT_COUNT,
};

struct run {
	const char *path; /* As it was given. */
	char *absolute, *owner;
	struct screen_file files[2], *file; /* One is shown, and the other is the next version. */
	struct link *link;
	struct channel channel;
	double reconnect_seconds;
	struct watcher watcher;
	struct watch *watch;
	struct jobs jobs;
	struct wall_clock clock;
	int stop, signals;
};

/* NULL, with errno set, on failure. */
static char *make_absolute(const char *path) {
	char *folder = *path == '/' ? NULL : getcwd(NULL, 0), *absolute = NULL;
	if (*path == '/') {
		return strdup(path);
	}
	if (folder && asprintf(&absolute, "%s/%s", folder, path) < 0) {
		absolute = NULL;
	}
	free(folder);
	return absolute;
}

/* Drops ".", ".." and repeated slashes. Links stay, so that one can be changed under its name. */
static char *normalize_path(const char *absolute) {
	char *path = malloc(strlen(absolute) + 1), *end = path;
	for (size_t length; path && *(absolute += strspn(absolute, "/")); absolute += length) {
		length = strcspn(absolute, "/");
		if (length == 2 && strncmp(absolute, "..", 2) == 0) {
			while (end > path && *--end != '/') {
			}
		} else if (length != 1 || *absolute != '.') {
			*end++ = '/';
			end = mempcpy(end, absolute, length);
		}
	}
	if (path) {
		*end = '\0';
	}
	return path;
}

static struct screen_file *spare_file(struct run *run) {
	struct screen_file *spare = &run->files[run->file == &run->files[0]];
	*spare = (struct screen_file){.name = run->path, .owner = run->owner, .link = run->link};
	return spare;
}

static double wall_seconds(void) {
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static double seconds_to_next_minute(void) {
	double now = wall_seconds();
	return (double)((time_t)now - (time_t)now % 60 + 60) - now;
}

static bool report_all(const struct screen_file *file, struct entry *entry, const cJSON *error) {
	return true;
}

static void follow_clock(struct run *run) {
	time_t before = run->clock.now;
	bool steady = wall_clock_advance(&run->clock, wall_seconds(), link_clock_seconds());
	struct frame frame = {run->file};
	if (!channel_is_open(&run->channel)) {
		return;
	}
	if (!steady) {
		timetable_add_replay(&frame, run->clock.now, NULL, NULL);
	} else if (run->clock.now / 60 != before / 60) {
		timetable_add_due(&frame, before, run->clock.now);
	}
	frame_send(&frame, &run->channel, report_all);
}

/* Showing a file reads the whole scene, and glibc would keep the pages that this took. */
static void return_free_memory(void) {
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

static enum status show(struct run *run, const struct screen_file *previous) {
	enum status status = apply_file(run->file, previous, &run->channel, run->clock.now);
	jobs_restore(&run->jobs, !previous, link_clock_seconds());
	return_free_memory();
	return status;
}

/* The screen and the jobs change only if the daemon finds no mistake in `next` either. */
static enum status switch_to(struct run *run, struct screen_file *next) {
	enum status status = trial_run(next, &run->channel);
	if (!status && !jobs_adopt(&run->jobs, next, link_clock_seconds())) {
		status = report_no_memory();
	}
	if (status) {
		screen_file_finish(next);
		return status;
	}
	struct screen_file *previous = run->file;
	run->file = next;
	run->jobs.context.failed |= show(run, previous) != STATUS_DONE;
	if (previous) {
		screen_file_finish(previous);
	}
	return STATUS_DONE;
}

static void reload(struct run *run) {
	struct screen_file *next = spare_file(run);
	bool valid = screen_file_read(next, run->absolute);
	/* If it changed while it was read, the watch will be ready again. */
	if (!watch_is_unchanged(run->watch)) {
		screen_file_finish(next);
		return;
	}
	enum status status = valid ? switch_to(run, next) : STATUS_REFUSED;
	if (!valid) {
		screen_file_finish(next);
	}
	if (status == STATUS_NO_DAEMON) {
		watch_force(run->watch, link_clock_seconds());
	} else {
		screen_file_report(run->file, 0, status ? "the screen stays as it was" : "reloaded");
	}
}

static void take_signals(struct run *run, double now) {
	for (struct signalfd_siginfo info; read(run->signals, &info, sizeof info) == sizeof info;) {
		if (info.ssi_signo == SIGHUP && run->watch) {
			watch_force(run->watch, now);
		}
	}
}

static void take_events(struct run *run, double now) {
	channel_receive(&run->channel);
	for (cJSON *event; (event = channel_next_event(&run->channel)); cJSON_Delete(event)) {
		jobs_take_event(&run->jobs, event, now);
	}
}

static void reconnect(struct run *run, double now) {
	if (!channel_is_open(&run->channel) && now >= run->reconnect_seconds) {
		run->reconnect_seconds = now + RECONNECT_SECONDS;
		if (channel_open(&run->channel)) {
			show(run, NULL);
		}
	}
}

static void check_files(struct run *run, bool readable, double now) {
	if (!run->watch || !watcher_advance(&run->watcher, readable, now)) {
		return;
	}
	jobs_check_files(&run->jobs, now);
	if (channel_is_open(&run->channel) && watch_is_ready(run->watch, now)) {
		reload(run);
	}
}

static void wait_for_work(struct run *run, struct pollfd *ready) {
	double now = link_clock_seconds();
	ready[SLOT_STOP] = (struct pollfd){run->stop, POLLIN};
	ready[SLOT_SIGNALS] = (struct pollfd){run->signals, POLLIN};
	ready[SLOT_EVENTS] = (struct pollfd){run->channel.events.fd, POLLIN};
	ready[SLOT_WATCHER] = (struct pollfd){run->watcher.busy ? -1 : run->watcher.fd, POLLIN};
	double next = jobs_prepare(&run->jobs, ready + SLOT_COUNT, now);
	next = MIN(next, run->watch ? run->watcher.due_seconds : INFINITY);
	next = MIN(next, channel_is_open(&run->channel) ? INFINITY : run->reconnect_seconds);
	next = MIN(next, now + seconds_to_next_minute());
	poll(ready, SLOT_COUNT + run->jobs.count,
	     link_milliseconds_until(MIN(next, now + MAX_SLEEP_SECONDS)));
}

static enum status loop(struct run *run) {
	bool once = run->jobs.context.once;
	while (!once || jobs_have_work(&run->jobs)) {
		struct pollfd ready[SLOT_COUNT + SCREEN_FILE_MAX_SOURCES];
		wait_for_work(run, ready);
		double now = link_clock_seconds();
		if (ready[SLOT_STOP].revents) {
			return once ? STATUS_REFUSED : STATUS_DONE;
		}
		if (ready[SLOT_SIGNALS].revents) {
			take_signals(run, now);
		}
		if (ready[SLOT_EVENTS].revents) {
			take_events(run, now);
		}
		jobs_advance(&run->jobs, ready + SLOT_COUNT, now);
		follow_clock(run);
		if (once && !channel_is_open(&run->channel)) {
			return STATUS_NO_DAEMON;
		}
		reconnect(run, now);
		check_files(run, ready[SLOT_WATCHER].revents, link_clock_seconds());
	}
	return run->jobs.context.failed ? STATUS_REFUSED : STATUS_DONE;
}

static int open_signals(int first, int second) {
	sigset_t set;
	sigemptyset(&set);
	sigaddset(&set, first);
	sigaddset(&set, second);
	sigprocmask(SIG_BLOCK, &set, NULL);
	return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* Commands call scanout from another folder, and must reach the same daemon. */
static void export_socket(const struct link *link) {
	char *path = link->address_count == 1 ? make_absolute(link->addresses->sun_path) : NULL;
	if (path) {
		setenv(SOCKET_VARIABLE, path, true);
	}
	free(path);
}

static enum status connect_and_loop(struct run *run, struct screen_file *first) {
	struct link *link = run->link;
	enum status status = link_open(link);
	if (status) {
		return status;
	}
	export_socket(link);
	signal(SIGCHLD, SIG_DFL);
	signal(SIGPIPE, SIG_IGN);
	run->stop = open_signals(SIGTERM, SIGINT);
	run->signals = open_signals(SIGCHLD, SIGHUP);
	if (run->stop < 0 || run->signals < 0) {
		return report(STATUS_REFUSED, "cannot wait for signals: %s", strerror(errno));
	}
	channel_init(&run->channel, link, run->stop);
	wall_clock_advance(&run->clock, wall_seconds(), link_clock_seconds());
	status = channel_open(&run->channel) ? switch_to(run, first) : link_lost(link);
	status = status ? status : loop(run);
	jobs_finish(&run->jobs);
	channel_finish(&run->channel);
	return status;
}

/* A pipe must not take the place of a standard stream that the caller closed. */
static void fill_standard_streams(void) {
	int fd;
	while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO) {
	}
	if (fd >= 0) {
		close(fd);
	}
}

static enum status print_fields(const struct screen_file *file) {
	enum status status = STATUS_DONE;
	entry_list_for_each(entry, &file->entries) {
		char *json = entry->kind == ENTRY_OBJECT || entry->kind == ENTRY_SETTING
		                 ? cJSON_PrintUnformatted(entry->fields)
		                 : NULL;
		if (json && !json_print(json, strlen(json))) {
			status = STATUS_REFUSED;
		}
		free(json);
	}
	return status;
}

static enum status start(struct run *run, struct cli *cli) {
	bool only_checks = cli->flags[FLAG_CHECK] || cli->flags[FLAG_PRINT];
	fill_standard_streams();
	if (!only_checks && !cli->flags[FLAG_ONCE]) {
		watcher_init(&run->watcher);
		if (!(run->watch = watch_create(&run->watcher, run->absolute, false))) {
			return report_no_memory();
		}
	}
	struct screen_file *first = spare_file(run);
	if (!screen_file_read(first, run->absolute)) {
		return STATUS_REFUSED;
	}
	if (only_checks) {
		return cli->flags[FLAG_PRINT] ? print_fields(first) : STATUS_DONE;
	}
	run->jobs = (struct jobs){{.channel = &run->channel, .once = !run->watch}, &run->watcher};
	return connect_and_loop(run, first);
}

enum status run_screen_file(struct cli *cli) {
	if (cli->word_count != 2 || strcmp(cli->words[1], "-") == 0) {
		return report(STATUS_USAGE, "run takes one file, as in scanout run wall.scanout");
	}
	char *absolute = make_absolute(cli->words[1]),
		 *owner = absolute ? normalize_path(absolute) : NULL;
	struct run run = {.path = cli->words[1],
	                  .absolute = absolute,
	                  .owner = owner,
	                  .link = &cli->link,
	                  .watcher = {.fd = -1}};
	enum status status =
		run.owner ? start(&run, cli) : report(STATUS_REFUSED, "%s: %s", run.path, strerror(errno));
	screen_file_finish(&run.files[0]);
	screen_file_finish(&run.files[1]);
	watch_destroy(run.watch);
	watcher_finish(&run.watcher);
	free(absolute);
	free(owner);
	return status;
}
