#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* The command after --. All zeros is none. */
struct child {
	pid_t pid;
	int status; /* As a shell would report it. */
};

/* Logs why it fails, and then `status` tells too. */
bool child_start(struct child *child, char **command, const char *socket_path);

/* True if it has just ended. */
bool child_reap(struct child *child);

/* Gives it a moment to end by itself, and then ends it, which leaves `status` 0. */
void child_finish(struct child *child);
