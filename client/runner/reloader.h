#pragma once

#include "client/runner/screen/screen.h"
#include "client/runner/trial.h"

/*
 * Reads the screen file, and again whenever it or a file that it includes has changed. A version
 * goes to the screen only if neither the runner nor the daemon finds a mistake in it.
 */
struct reloader {
	struct screen *screen;
	const struct screen_file_options *options;
	struct watch **watches;
	size_t watch_count;
	struct timer timer;

	struct screen_file *next; /* The version on trial, or NULL. */
	struct evaluator *evaluator;
	struct trial trial;
	struct channel_sender trial_sender, done_sender;
	struct channel_listener listener;

	struct problem *problem; /* Set while the file has a mistake. */
	/* May be NULL. It is told of each version's mistakes, a line each, which may be none. */
	void (*follow)(void *follower, const char *mistakes);
	void *follower;
	bool must_end; /* Its first version has another runner's ids, or its path. */
};

void reloader_init(struct reloader *reloader, struct screen *screen,
                   const struct screen_file_options *options);
void reloader_finish(struct reloader *reloader);

/* Reads the file now. The rest follows from the loop. */
void reloader_load(struct reloader *reloader);

/* Reads it again once it is complete, whether it has changed or not. */
void reloader_force(struct reloader *reloader);
