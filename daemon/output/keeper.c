#include "output/keeper.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/macros.h"

/* A card that stayed open here would stay taken, and a client would never see its socket close. */
static void close_all_but(int first, int second) {
	int last = MAX(first, second);
	for (int fd = 0; fd < last; fd++) {
		if (fd != first && fd != second) {
			close(fd);
		}
	}
	/* Linux has close_range from 5.9 on. */
	if (syscall(SYS_close_range, last + 1, ~0u, 0) < 0) {
		for (long fd = sysconf(_SC_OPEN_MAX) - 1; fd > last; fd--) {
			close((int)fd);
		}
	}
}

bool keeper_start(struct keeper *keeper, int fd, void (*clean_up)(void *data, bool handed_over),
                  void *data) {
	int link[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, link) < 0) {
		return false;
	}
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	pid_t pid = fork();
	if (pid == 0) {
		/* The keeper takes another name, so that `killall -9 scanoutd` spares it. */
		prctl(PR_SET_NAME, "scanout-keeper");
		close_all_but(fd, link[1]);
		char byte;
		clean_up(data, read(link[1], &byte, 1) == 1);
		_exit(0);
	}
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	close(link[1]);
	if (pid < 0) {
		close(link[0]);
		return false;
	}
	*keeper = (struct keeper){pid, link[0]};
	return true;
}

void keeper_stop(struct keeper *keeper) {
	if (keeper->pid) {
		kill(keeper->pid, SIGKILL);
		waitpid(keeper->pid, NULL, 0);
		close(keeper->link_fd);
		*keeper = (struct keeper){0};
	}
}

void keeper_hand_over(struct keeper *keeper) {
	send(keeper->link_fd, "", 1, MSG_NOSIGNAL);
	close(keeper->link_fd);
	*keeper = (struct keeper){0};
}
