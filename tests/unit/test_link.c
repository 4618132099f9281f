/* The order of the default sockets, with two of the test's own in their places. */

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "check.h"
#include "client/connection/link.h"
#include "protocol/socket_path.h"

static int listen_at(const struct sockaddr_un *address) {
	int fd = socket(AF_UNIX, SOCK_STREAM, 0);
	CHECK(bind(fd, (const struct sockaddr *)address, sizeof *address) == 0 && listen(fd, 4) == 0);
	return fd;
}

static bool reaches(struct link *link, int index) {
	struct sockaddr_un peer = {0};
	socklen_t bytes = sizeof peer;
	bool connected = link_try(link) && getpeername(link->fd, (struct sockaddr *)&peer, &bytes) == 0;
	link_close(link);
	return connected && strcmp(peer.sun_path, link->addresses[index].sun_path) == 0;
}

int main(void) {
	char folder[] = "/tmp/scanout-link-XXXXXX";
	CHECK(mkdtemp(folder) && chdir(folder) == 0);
	unsetenv(SOCKET_VARIABLE);
	unsetenv("XDG_RUNTIME_DIR");
	struct link link;
	CHECK(link_init(&link, NULL, 0) == STATUS_DONE && link.address_count == 1);
	CHECK(strcmp(link.addresses[0].sun_path, SYSTEM_SOCKET_PATH) == 0);

	setenv("XDG_RUNTIME_DIR", folder, true);
	CHECK(link_init(&link, NULL, 0) == STATUS_DONE && link.address_count == 2);
	CHECK(strncmp(link.addresses[0].sun_path, folder, strlen(folder)) == 0);
	CHECK(strcmp(link.addresses[1].sun_path, SYSTEM_SOCKET_PATH) == 0);
	CHECK(socket_address(&link.addresses[1], "system.sock"));

	CHECK(!link_try(&link));
	int system = listen_at(&link.addresses[1]);
	CHECK(reaches(&link, 1));
	int user = listen_at(&link.addresses[0]);
	CHECK(reaches(&link, 0));
	close(user); /* Its file stays, as after a crash. */
	CHECK(reaches(&link, 1));

	close(system);
	link_finish(&link);
	CHECK(unlink("scanout.sock") == 0 && unlink("system.sock") == 0 && rmdir(folder) == 0);
	return 0;
}
