#pragma once

#include <stdbool.h>
#include <sys/types.h>

/*
 * A second process that sleeps until the daemon ends, to clean up after it even after SIGKILL.
 * All zeros is none.
 */
struct keeper {
	pid_t pid;
	int link_fd;
};

/*
 * `clean_up` runs in that process, which has no descriptor but `fd` and has every signal blocked.
 * Like a signal handler, it must not allocate or log. False, with errno set, on failure.
 */
bool keeper_start(struct keeper *keeper, int fd, void (*clean_up)(void *data, bool handed_over),
                  void *data);

/* Ends the keeper without running `clean_up`, for a daemon that has cleaned up by itself. */
void keeper_stop(struct keeper *keeper);

/* Has `clean_up` run now, and lets it outlive the daemon. */
void keeper_hand_over(struct keeper *keeper);
