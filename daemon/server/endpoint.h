#pragma once

#include <stdbool.h>
#include <sys/types.h>
#include <sys/un.h>

/* The listening socket, and what must be tidied away after it. */
struct endpoint {
	int fd;
	struct sockaddr_un address;
	ino_t inode; /* Of the socket's file, if we made it. */
	bool in_private_folder;
};

/*
 * Listens on `path`. With NULL, that is systemd's socket if it passed one, or else the default.
 * These log why they fail. A live daemon's socket is never taken; a dead one's is replaced.
 */
bool endpoint_open(struct endpoint *endpoint, const char *path);

/* In a new folder that no other user can enter. */
bool endpoint_open_private(struct endpoint *endpoint);

/* Safe after a failed open, and when `fd` is -1. */
void endpoint_close(struct endpoint *endpoint);
