#pragma once

#include <sys/types.h>

#include "client/connection/link.h"

/* A scanoutd with no display, whose socket only this user can reach. It ends with this program. */
struct private_daemon {
	pid_t process; /* 0 if it was not started. */
	char *folder, *socket;
	struct link link;
};

/* `options` are more of its arguments, and end with NULL. It needs stopping even on a failure. */
bool private_daemon_start(struct private_daemon *daemon, const char *const *options);
void private_daemon_stop(struct private_daemon *daemon);
