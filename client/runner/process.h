#pragma once

#include <stdbool.h>
#include <sys/types.h>

/*
 * A shell command, under a guard process of its own. The guard relays the command's standard error,
 * and ends everything that the command started, even in other process groups, once the shell
 * exits, the guard is stopped or this program dies. It then exits with the shell's status.
 */
struct process {
	pid_t guard; /* 0 when there is none to wait for. */
	int output;  /* The command's standard output, which never blocks, or -1. */
	bool stopped;
	int exit_status; /* Once it has been waited for. -1 if a signal ended the guard. */
};

#define PROCESS_NONE ((struct process){.output = -1})

struct process_options {
	const char *command, *folder;
	/* Runs in place of a shell if there is no command, and returns the status to exit with. */
	int (*function)(const void *data);
	const void *data;
	const char *label;      /* Goes before each line of its standard error. */
	const char *id, *value; /* For $SCANOUT_ID and $SCANOUT_VALUE. Either may be NULL. */
	bool capture;           /* Without it, standard output goes with standard error. */
};

/* False, with errno set, on failure. The caller must have blocked SIGCHLD and SIGTERM. */
bool process_start(struct process *process, const struct process_options *options);

void process_close_output(struct process *process);

/* Returns at once. The guard must still be waited for. */
void process_stop(struct process *process);
