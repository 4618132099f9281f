#pragma once

#include "client/runner/reloader.h"
#include "client/runner/runner_options.h"

/* All that keeps one screen file running, on one loop. */
struct runner {
	struct loop loop;
	struct channel channel;
	struct watcher watcher;
	struct sources sources;
	struct screen screen;
	struct reloader reloader;
	struct event *signals;
	struct clock_driver *clock_driver; /* NULL unless the clock is stopped. */
	bool is_stopped;                   /* By a signal. */
};

/* The options and the link must outlive it. Nothing is read or connected yet. */
void runner_init(struct runner *runner, const struct runner_options *options, struct link *link);

/* Stops every command, and waits a moment for them to end. */
void runner_finish(struct runner *runner);

/*
 * Reads the file and connects. A file with a mistake waits for a mend, since on a remote screen
 * nobody is there to start it again. Reports its own failure.
 */
enum status runner_start(struct runner *runner);

/* Runs until a signal, or with `once` until all is done. Returns the exit status. */
enum status runner_run(struct runner *runner);
