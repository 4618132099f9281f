#include "child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "protocol/socket_path.h"

#define GRACE_MILLISECONDS 1000

/* Every descriptor of ours is close-on-exec, so it gets no device. */
bool child_start(struct child *child, char **command, const char *socket_path) {
	sigset_t all, none;
	sigfillset(&all);
	sigemptyset(&none);
	posix_spawnattr_t attributes;
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
	int fault = setenv(SOCKET_VARIABLE, socket_path, true) < 0
	                ? errno
	                : posix_spawnp(&child->pid, *command, NULL, &attributes, command, environ);
	posix_spawnattr_destroy(&attributes);
	if (fault) {
		log_error("cannot run %s: %s", *command, strerror(fault));
		*child = (struct child){.status = fault == ENOENT ? 127 : 126};
	}
	return !fault;
}

bool child_reap(struct child *child) {
	int status;
	if (!child->pid || waitpid(child->pid, &status, WNOHANG) <= 0) {
		return false;
	}
	*child =
		(struct child){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
	return true;
}

static bool ends_soon(struct child *child) {
	for (int waited = 0; child->pid && waited < GRACE_MILLISECONDS; waited += 5) {
		usleep(5000);
		child_reap(child);
	}
	return !child->pid;
}

void child_finish(struct child *child) {
	if (!ends_soon(child)) {
		kill(child->pid, SIGTERM);
		ends_soon(child);
		child->status = 0;
	}
}
