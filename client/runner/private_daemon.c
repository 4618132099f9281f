#include "client/runner/private_daemon.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/runner/base/memory.h"

#define MAX_ARGUMENTS 16
#define START_SECONDS 30

/* From the runner's folder: where the daemon is built, and where it is installed. */
static const char *const daemon_paths[] = {"scanoutd", "../../bin/scanoutd"};

static _Noreturn void become_daemon(const struct private_daemon *daemon,
                                    const char *const *options) {
	const char *arguments[MAX_ARGUMENTS] = {"scanoutd", "--output", "headless", "--socket",
	                                        daemon->socket};
	for (int i = 5; *options && i < MAX_ARGUMENTS - 1; i++) {
		arguments[i] = *options++;
	}
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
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

bool private_daemon_start(struct private_daemon *daemon, const char *const *options) {
	*daemon =
		(struct private_daemon){.folder = text_copy("/tmp/scanout-XXXXXX"), .link = {.fd = -1}};
	if (!mkdtemp(daemon->folder)) {
		return false;
	}
	daemon->socket = text_format("%s/socket", daemon->folder);
	link_init(&daemon->link, daemon->socket, 0);
	pid_t process = fork();
	if (process == 0) {
		become_daemon(daemon, options);
	}
	daemon->process = MAX(process, 0);
	double deadline = link_clock_seconds() + START_SECONDS;
	while (daemon->process && !link_try(&daemon->link) && link_clock_seconds() < deadline) {
		daemon->process = waitpid(process, NULL, WNOHANG) == 0 ? process : 0;
		poll(NULL, 0, 2);
	}
	return daemon->link.fd >= 0;
}

void private_daemon_stop(struct private_daemon *daemon) {
	link_finish(&daemon->link);
	if (daemon->process) {
		kill(daemon->process, SIGTERM);
		waitpid(daemon->process, NULL, 0);
	}
	if (daemon->socket) {
		char *lock = text_format("%s.lock", daemon->socket);
		unlink(lock);
		unlink(daemon->socket);
		rmdir(daemon->folder);
		free(lock);
	}
	free(daemon->folder);
	free(daemon->socket);
}
