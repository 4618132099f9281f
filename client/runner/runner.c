#include "client/runner/runner.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "client/runner/base/memory.h"
#include "client/runner/base/process.h"
#include "client/runner/clock_driver.h"
#include "client/runner/file/path.h"
#include "protocol/socket_path.h"

#define EXIT_WAIT_SECONDS 3

static void handle_signals(evutil_socket_t fd, short what, void *data) {
	struct runner *runner = data;
	for (struct signalfd_siginfo info; read(fd, &info, sizeof info) == sizeof info;) {
		if (info.ssi_signo == SIGCHLD) {
			process_collect_all(&runner->loop);
		} else if (info.ssi_signo == SIGHUP) {
			reloader_force(&runner->reloader);
		} else {
			runner->is_stopped = true;
		}
	}
}

/* They are blocked before any thread starts, and a guard relies on inheriting that. */
static int open_signals(void) {
	static const int numbers[] = {SIGTERM, SIGINT, SIGCHLD, SIGHUP};
	sigset_t set;
	sigemptyset(&set);
	for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++) {
		sigaddset(&set, numbers[i]);
	}
	sigprocmask(SIG_BLOCK, &set, NULL);
	signal(SIGCHLD, SIG_DFL);
	signal(SIGPIPE, SIG_IGN);
	return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

void runner_init(struct runner *runner, const struct runner_options *options, struct link *link) {
	*runner = (struct runner){0};
	loop_init(&runner->loop);
	if (!isnan(options->clock)) {
		loop_stop_clock(&runner->loop, options->clock);
	}
	runner->signals = memory_check(
		event_new(runner->loop.base, open_signals(), EV_READ | EV_PERSIST, handle_signals, runner));
	event_add(runner->signals, NULL);
	channel_init(&runner->channel, &runner->loop, link, "tap,change,page,sight");
	watcher_init(&runner->watcher, &runner->loop);
	sources_init(&runner->sources, &runner->loop, &runner->channel, &runner->watcher,
	             options->once);
	screen_init(&runner->screen, &runner->sources, options->file.owner);
	reloader_init(&runner->reloader, &runner->screen, &options->file);
	runner->clock_driver = runner->loop.stopped_clock ? clock_driver_create(&runner->screen) : NULL;
}

void runner_finish(struct runner *runner) {
	clock_driver_destroy(runner->clock_driver);
	problems_freeze(&runner->screen.problems);
	reloader_finish(&runner->reloader);
	screen_finish(&runner->screen);
	sources_finish(&runner->sources);
	watcher_finish(&runner->watcher);
	channel_finish(&runner->channel);
	double deadline = link_clock_seconds() + EXIT_WAIT_SECONDS;
	while (process_collect_all(&runner->loop) && link_clock_seconds() < deadline) {
		poll(NULL, 0, 1);
	}
	int signals = event_get_fd(runner->signals);
	event_free(runner->signals);
	close(signals);
	loop_finish(&runner->loop);
}

/* Commands call scanout from another folder, and must reach the same daemon. */
static void export_socket(const struct link *link) {
	char *path = link->address_count == 1 ? path_make_absolute(link->addresses->sun_path) : NULL;
	if (path) {
		setenv(SOCKET_VARIABLE, path, true);
	}
	free(path);
}

enum status runner_start(struct runner *runner) {
	const struct screen_file_options *options = runner->reloader.options;
	struct stat file;
	export_socket(runner->channel.link);
	reloader_load(&runner->reloader);
	bool has_mistake = runner->screen.failed;
	if (has_mistake &&
	    (runner->sources.once || stat(options->path, &file) < 0 || !S_ISREG(file.st_mode))) {
		return STATUS_REFUSED;
	}
	enum status status = link_open(runner->channel.link);
	if (status) {
		return has_mistake ? STATUS_REFUSED : status;
	}
	if (has_mistake) {
		report(STATUS_DONE, "%s: waiting for it to be mended", options->name);
	}
	channel_open(&runner->channel);
	return STATUS_DONE;
}

enum status runner_run(struct runner *runner) {
	const struct screen *screen = &runner->screen;
	bool once = runner->sources.once;
	while (!runner->is_stopped) {
		if (runner->reloader.must_end || screen->declaration.is_taken) {
			return STATUS_REFUSED;
		}
		if (once && !screen->only && !channel_is_open(&runner->channel)) {
			return STATUS_NO_DAEMON;
		}
		if (once && screen_is_idle(screen)) {
			return screen->failed ? STATUS_REFUSED : STATUS_DONE;
		}
		event_base_loop(runner->loop.base, EVLOOP_ONCE);
	}
	return once ? STATUS_REFUSED : STATUS_DONE;
}
