#include "protocol/socket_path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

static bool join(struct sockaddr_un *address, const char *start, const char *end) {
	*address = (struct sockaddr_un){.sun_family = AF_UNIX};
	size_t length = snprintf(address->sun_path, sizeof address->sun_path, "%s%s", start, end);
	errno = ENAMETOOLONG;
	return length < sizeof address->sun_path;
}

bool socket_address(struct sockaddr_un *address, const char *path) {
	return join(address, path, "");
}

bool socket_address_of_user(struct sockaddr_un *address) {
	const char *folder = getenv("XDG_RUNTIME_DIR");
	return folder && *folder && join(address, folder, "/scanout.sock");
}
