#pragma once

#include <sys/types.h>

#include "client/connection/link.h"

/* The one file that its user may leave in its folder. It goes with the folder. */
#define PRIVATE_DAEMON_NOTE "open.html"

/* A scanoutd with no display, whose socket only this user can reach. It ends with this program. */
struct private_daemon {
	pid_t process; /* 0 while there is none. */
	char *folder, *socket;
	struct link link;
};

/* Returns once `link` is connected. `size` is WIDTHxHEIGHT. It needs finishing even on a failure.
 */
bool private_daemon_start(struct private_daemon *daemon, const char *size);
void private_daemon_finish(struct private_daemon *daemon);

/* Starts a new one on the same socket, and does not wait for it. */
void private_daemon_restart(struct private_daemon *daemon, const char *size);

/* Ends the process, if there is one. */
void private_daemon_end(struct private_daemon *daemon);
