#include "server/endpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/service.h"
#include "protocol/socket_path.h"

#define SOCKET_TYPE (SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC)

static bool adopt_activated(struct endpoint *endpoint) {
	int fd = service_take_socket();
	if (fd < 0) {
		return false;
	}
	socklen_t length = sizeof endpoint->address - 1;
	getsockname(fd, (struct sockaddr *)&endpoint->address, &length);
	fcntl(fd, F_SETFL, O_NONBLOCK); /* systemd passes it blocking. */
	endpoint->fd = fd;
	return true;
}

/* Only a refused connection proves that no daemon is behind the file. */
static bool clear_dead_socket(const struct sockaddr_un *address) {
	const char *path = address->sun_path;
	struct stat status;
	if (lstat(path, &status) < 0) {
		return true;
	}
	if (!S_ISSOCK(status.st_mode)) {
		log_error("%s is there already, and is not a socket; choose another --socket", path);
		return false;
	}
	int probe = socket(AF_UNIX, SOCKET_TYPE, 0);
	int fault = connect(probe, (const struct sockaddr *)address, sizeof *address) < 0 ? errno : 0;
	close(probe);
	if (fault == 0 || fault == EAGAIN) {
		log_error(
			"another daemon is serving %s; stop it with `scanout quit`, or choose another --socket",
			path);
		return false;
	}
	if (fault != ECONNREFUSED || unlink(path) < 0) {
		log_error("cannot replace %s: %s", path, strerror(fault == ECONNREFUSED ? errno : fault));
		return false;
	}
	return true;
}

/* As the socket unit does, where the group exists. Only root and its members can. */
static void share_with_group(const char *path) {
	const struct group *group = getgrnam("scanout");
	if (group && chown(path, -1, group->gr_gid) < 0) {
		log_debug("%s stays in this user's group: %s", path, strerror(errno));
	}
}

static bool bind_and_listen(struct endpoint *endpoint) {
	const char *path = endpoint->address.sun_path;
	if (!clear_dead_socket(&endpoint->address)) {
		return false;
	}
	endpoint->fd = socket(AF_UNIX, SOCKET_TYPE, 0);
	mode_t mask = umask(0117);
	bool bound = endpoint->fd >= 0 && bind(endpoint->fd, (struct sockaddr *)&endpoint->address,
	                                       sizeof endpoint->address) == 0;
	umask(mask);
	struct stat status;
	if (!bound || listen(endpoint->fd, SOMAXCONN) < 0 || stat(path, &status) < 0) {
		log_error("cannot listen on %s: %s; choose another --socket", path, strerror(errno));
		return false;
	}
	endpoint->inode = status.st_ino;
	if (strcmp(path, SYSTEM_SOCKET_PATH) == 0) {
		share_with_group(path);
	}
	return true;
}

static bool listen_on(struct endpoint *endpoint, const char *path) {
	if (!socket_address(&endpoint->address, path)) {
		log_error("a socket's path can have %zu bytes at most: %s",
		          sizeof endpoint->address.sun_path - 1, path);
		return false;
	}
	return bind_and_listen(endpoint);
}

bool endpoint_open(struct endpoint *endpoint, const char *path) {
	*endpoint = (struct endpoint){.fd = -1};
	if (!path && adopt_activated(endpoint)) {
		return true;
	}
	path = path ? path : getenv(SOCKET_VARIABLE);
	if ((path && *path) || geteuid() == 0) {
		return listen_on(endpoint, path && *path ? path : SYSTEM_SOCKET_PATH);
	}
	if (!socket_address_of_user(&endpoint->address)) {
		log_error("there is no $XDG_RUNTIME_DIR to put the socket in; give --socket PATH");
		return false;
	}
	return bind_and_listen(endpoint);
}

bool endpoint_open_private(struct endpoint *endpoint) {
	*endpoint = (struct endpoint){.fd = -1};
	char folder[] = P_tmpdir "/scanout-XXXXXX", path[sizeof folder + sizeof "/socket"];
	if (!mkdtemp(folder)) {
		log_error("cannot make a folder in %s: %s; give --socket PATH", P_tmpdir, strerror(errno));
		return false;
	}
	endpoint->in_private_folder = true;
	snprintf(path, sizeof path, "%s/socket", folder);
	return listen_on(endpoint, path);
}

void endpoint_close(struct endpoint *endpoint) {
	char *path = endpoint->address.sun_path;
	struct stat status;
	if (endpoint->inode && lstat(path, &status) == 0 && status.st_ino == endpoint->inode) {
		unlink(path);
	}
	if (endpoint->in_private_folder) {
		rmdir(dirname(path));
	}
	if (endpoint->fd >= 0) {
		close(endpoint->fd);
	}
	*endpoint = (struct endpoint){.fd = -1};
}
