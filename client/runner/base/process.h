#pragma once

#include <sys/types.h>

#include "client/runner/base/loop.h"
#include "protocol/buffer.h"

struct process_options {
	const char *command, *folder;
	/* Runs in place of a shell if there is no command, and returns the status to exit with. */
	int (*function)(const void *data);
	const void *data;
	const char *label;            /* Goes before each line of its standard error. */
	const char *id, *key, *value; /* For $SCANOUT_ID and the others. Any may be NULL. */
	double timeout_seconds;       /* 0 for none. */
	/* How much it may print into `output`. With 0, standard output goes with standard error. */
	size_t output_limit;
};

/*
 * A shell command, under a guard process of its own. The guard relays the command's standard error,
 * and ends everything that the command started, even in other process groups, once the shell
 * exits, the guard is stopped or this program dies. It then exits with the shell's status.
 */
struct process {
	struct loop *loop;
	void *owner;
	/* It has ended. `failure` is NULL after a success, and else is fit for the screen. */
	void (*ended)(void *owner, const char *failure);
	/* May be NULL. Takes some of `output` while it runs, and returns how long to read no more. */
	double (*printed)(void *owner);

	struct buffer output; /* Emptied once `ended` has returned. */
	int exit_status;      /* -1 if it did not exit by itself. */

	pid_t guard; /* 0 unless it runs. */
	struct event *reader;
	size_t output_limit;
	struct timer deadline, pause;
	char failure[64];
	struct list link;
};

/* The caller must have blocked SIGCHLD and SIGTERM. */
void process_init(struct process *process, struct loop *loop,
                  void (*ended)(void *owner, const char *failure), void *owner);

/* Stops one that runs, and tells its owner nothing. */
void process_finish(struct process *process);

/* If it cannot be started, `ended` is called from the loop. */
void process_start(struct process *process, const struct process_options *options);

static inline bool process_is_running(const struct process *process) {
	return process->guard;
}

/* Returns at once. `ended` follows, with that failure. */
void process_stop(struct process *process, const char *failure);

/* Call on SIGCHLD. Waits for every child that has ended, and returns whether any other is left. */
bool process_collect_all(struct loop *loop);

/* Closes all but the standard streams and `keep`, in a child that was forked and goes on. */
void process_close_inherited(int keep);
