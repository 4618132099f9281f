#include "peer.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/unit/check.h"

static void await_success(pid_t pid) {
	int status;
	CHECK(waitpid(pid, &status, 0) == pid && status == 0);
}

void run_program(char *const argv[]) {
	pid_t pid;
	CHECK_THAT(posix_spawn(&pid, argv[0], NULL, NULL, argv, environ) == 0, "%s", argv[0]);
	await_success(pid);
}

static void connect_when_ready(struct peer *peer) {
	struct sockaddr_un address = {AF_UNIX};
	snprintf(address.sun_path, sizeof address.sun_path, "%s", peer->socket);
	CHECK((peer->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) >= 0);
	while (connect(peer->fd, (struct sockaddr *)&address, sizeof address) < 0) {
		CHECK(waitpid(peer->pid, NULL, WNOHANG) == 0);
		usleep(1000);
	}
	CHECK((peer->replies = fdopen(peer->fd, "r")));
}

struct peer peer_start(const char *build, const char *size, bool to_file, bool mono) {
	struct peer peer = {.folder = "/dev/shm/scanout-bench-XXXXXX"};
	CHECK(mkdtemp(peer.folder));
	snprintf(peer.socket, sizeof peer.socket, "%s/socket", peer.folder);
	snprintf(peer.panel, sizeof peer.panel, "%s/panel", peer.folder);
	char program[4096], output[96];
	snprintf(program, sizeof program, "%s/scanoutd", build);
	snprintf(output, sizeof output, "file:%s", peer.panel);
	char *argv[] = {program,  "--output",   to_file ? output : "headless",
	                "--size", (char *)size, mono ? "--mono" : NULL,
	                NULL};
	CHECK(setenv("SCANOUT_SOCKET", peer.socket, true) == 0);
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	CHECK_THAT(posix_spawn(&peer.pid, program, &actions, NULL, argv, environ) == 0, "%s", program);
	posix_spawn_file_actions_destroy(&actions);
	connect_when_ready(&peer);
	peer_ask(&peer, "{\"op\":\"quiet\"}\n{\"op\":\"sync\"}\n");
	return peer;
}

void peer_stop(struct peer *peer) {
	fclose(peer->replies);
	kill(peer->pid, SIGTERM);
	await_success(peer->pid);
	unlink(peer->panel);
	rmdir(peer->folder);
}

void peer_ask(struct peer *peer, const char *lines) {
	size_t length = strlen(lines);
	char reply[512];
	CHECK(write(peer->fd, lines, length) == (ssize_t)length);
	CHECK(fgets(reply, sizeof reply, peer->replies));
	CHECK_THAT(strncmp(reply, "{\"ok\":true", 10) == 0, "%s", reply);
}

double peer_cpu_seconds(const struct peer *peer) {
	clockid_t clock;
	CHECK(clock_getcpuclockid(peer->pid, &clock) == 0);
	return clock_read(clock);
}

long peer_figure(const struct peer *peer, const char *file, const char *name) {
	char path[64], line[256];
	snprintf(path, sizeof path, "/proc/%d/%s", peer->pid, file);
	FILE *figures = fopen(path, "re");
	CHECK(figures);
	do {
		CHECK_THAT(fgets(line, sizeof line, figures), "%s has no %s", path, name);
	} while (strncmp(line, name, strlen(name)) != 0);
	fclose(figures);
	return strtol(line + strlen(name), NULL, 10);
}
