#include "client/runner/private_daemon.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/runner/base/memory.h"

#define START_SECONDS 30

/* From the runner's folder: where the daemon is built, and where it is installed. */
static const char *const daemon_paths[] = {"scanoutd", "../../bin/scanoutd"};

static _Noreturn void become_daemon(const struct private_daemon *daemon, const char *size) {
	const char *arguments[] = {"scanoutd",     "--output", "headless", "--socket",
	                           daemon->socket, "--size",   size,       NULL};
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	/* Ctrl-C is for this program, which ends the daemon when it has done with it. */
	setpgid(0, 0);
	unsetenv("NOTIFY_SOCKET");
	dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
	char *folder = realpath("/proc/self/exe", NULL);
	for (size_t i = 0; folder && i < ARRAY_LENGTH(daemon_paths); i++) {
		execv(text_format("%.*s/%s", (int)(strrchr(folder, '/') - folder), folder, daemon_paths[i]),
		      (char **)arguments);
	}
	execvp("scanoutd", (char **)arguments);
	_exit(STATUS_NO_DAEMON);
}

void private_daemon_end(struct private_daemon *daemon) {
	/* One that has crashed may have been waited for already, and its id be another's by now. */
	if (daemon->process && waitpid(daemon->process, NULL, WNOHANG) == 0) {
		kill(daemon->process, SIGTERM);
		waitpid(daemon->process, NULL, 0);
	}
	daemon->process = 0;
}

void private_daemon_restart(struct private_daemon *daemon, const char *size) {
	private_daemon_end(daemon);
	pid_t process = fork();
	if (process == 0) {
		become_daemon(daemon, size);
	}
	daemon->process = MAX(process, 0);
}

bool private_daemon_start(struct private_daemon *daemon, const char *size) {
	*daemon =
		(struct private_daemon){.folder = text_copy("/tmp/scanout-XXXXXX"), .link = {.fd = -1}};
	if (!mkdtemp(daemon->folder)) {
		return false;
	}
	daemon->socket = text_format("%s/socket", daemon->folder);
	link_init(&daemon->link, daemon->socket, 0);
	private_daemon_restart(daemon, size);
	double deadline = link_clock_seconds() + START_SECONDS;
	while (daemon->process && !link_try(&daemon->link) && link_clock_seconds() < deadline) {
		daemon->process = waitpid(daemon->process, NULL, WNOHANG) == 0 ? daemon->process : 0;
		poll(NULL, 0, 2);
	}
	return daemon->link.fd >= 0;
}

void private_daemon_finish(struct private_daemon *daemon) {
	static const char *const files[] = {"socket", "socket.lock", PRIVATE_DAEMON_NOTE};
	link_finish(&daemon->link);
	private_daemon_end(daemon);
	for (size_t i = 0; daemon->socket && i < ARRAY_LENGTH(files); i++) {
		char *path = text_format("%s/%s", daemon->folder, files[i]);
		unlink(path);
		free(path);
	}
	if (daemon->socket) {
		rmdir(daemon->folder);
	}
	free(daemon->folder);
	free(daemon->socket);
}
