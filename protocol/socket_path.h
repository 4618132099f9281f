#pragma once

#include <sys/un.h>

#include <stdbool.h>

#define SOCKET_VARIABLE "SCANOUT_SOCKET"
#define SYSTEM_SOCKET_PATH "/run/scanout.sock"

/* False, with errno set, when the path is too long for a socket. */
bool socket_address(struct sockaddr_un *address, const char *path);

/* $XDG_RUNTIME_DIR/scanout.sock. False when there is no such folder. */
bool socket_address_of_user(struct sockaddr_un *address);
