#include "client/runner/base/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/runner/base/guard.h"
#include "client/runner/base/memory.h"

#define READ_BYTES (64 << 10)
/* Small reads, with pauses between them, hold up a followed command that floods. */
#define FOLLOWED_READ_BYTES 4096
/* `guard` is this between a start that failed and the call of `ended`. */
#define NOT_STARTED (-1)

static void close_output(struct process *process) {
	timer_stop(&process->pause);
	if (process->reader) {
		int fd = event_get_fd(process->reader);
		event_free(process->reader);
		close(fd);
	}
	process->reader = NULL;
}

void process_stop(struct process *process, const char *failure) {
	if (process->guard > 0) {
		kill(process->guard, SIGTERM);
	}
	if (!*process->failure) {
		snprintf(process->failure, sizeof process->failure, "%s", failure);
	}
	close_output(process);
}

/* False if there was nothing to read. */
static bool read_output(struct process *process, size_t bytes) {
	char *room = memory_check(buffer_reserve(&process->output, bytes));
	ssize_t count = read(event_get_fd(process->reader), room, bytes);
	process->output.length += MAX(count, 0);
	if (process->output.length > process->output_limit) {
		char failure[48];
		snprintf(failure, sizeof failure, "over %zu MiB of output", process->output_limit >> 20);
		process_stop(process, failure);
	} else if (count == 0 || (count < 0 && errno != EAGAIN)) {
		close_output(process);
	}
	return count > 0;
}

static void handle_output(evutil_socket_t fd, short what, void *data) {
	struct process *process = data;
	if (read_output(process, process->printed ? FOLLOWED_READ_BYTES : READ_BYTES) &&
	    process->printed) {
		double pause = process->printed(process->owner);
		if (process->reader) {
			event_del(process->reader);
			timer_start_real(&process->pause, pause);
		}
	}
}

static void resume(void *owner) {
	struct process *process = owner;
	event_add(process->reader, NULL);
}

static void end(struct process *process) {
	process->guard = 0;
	list_remove(&process->link);
	timer_stop(&process->deadline);
	close_output(process);
	char failure[sizeof process->failure];
	memcpy(failure, process->failure, sizeof failure);
	process->ended(process->owner, *failure ? failure : NULL);
	buffer_finish(&process->output);
}

static void pass_deadline(void *owner) {
	struct process *process = owner;
	if (process->guard == NOT_STARTED) {
		end(process);
	} else {
		process_stop(process, "timed out");
	}
}

void process_init(struct process *process, struct loop *loop,
                  void (*ended)(void *owner, const char *failure), void *owner) {
	*process = (struct process){loop, owner, ended};
	timer_init(&process->deadline, loop, pass_deadline, process);
	timer_init(&process->pause, loop, resume, process);
	list_init(&process->link);
}

void process_finish(struct process *process) {
	process_stop(process, "");
	list_remove(&process->link);
	timer_finish(&process->deadline);
	timer_finish(&process->pause);
	buffer_finish(&process->output);
}

void process_start(struct process *process, const struct process_options *options) {
	int ends[2] = {-1, -1};
	pid_t parent = getpid();
	*process->failure = '\0';
	process->exit_status = -1;
	process->output_limit = options->output_limit;
	process->guard = options->output_limit && pipe2(ends, O_CLOEXEC) < 0 ? NOT_STARTED : fork();
	if (process->guard == 0) {
		_exit(guard_run(options, ends[1], parent));
	}
	if (process->guard == NOT_STARTED) {
		snprintf(process->failure, sizeof process->failure, "cannot start: %s", strerror(errno));
		timer_start(&process->deadline, 0);
	} else if (options->timeout_seconds) {
		timer_start(&process->deadline, options->timeout_seconds);
	}
	list_append(&process->loop->processes, &process->link);
	if (ends[0] >= 0) {
		close(ends[1]);
		fcntl(ends[0], F_SETFL, O_NONBLOCK);
		process->reader = memory_check(
			event_new(process->loop->base, ends[0], EV_READ | EV_PERSIST, handle_output, process));
		event_add(process->reader, NULL);
	}
}

static void collect(struct process *process, int status) {
	process->guard = 0;
	/* Enough to empty the pipe. A writer whose guard was killed could refill it for ever. */
	for (int reads = 0; reads < 32 && process->reader && read_output(process, READ_BYTES);) {
		reads++;
	}
	if (!*process->failure) {
		process->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
	}
	if (status && !*process->failure) {
		snprintf(process->failure, sizeof process->failure,
		         WIFEXITED(status) ? "exit %d" : "signal %d",
		         WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
	}
	end(process);
}

bool process_collect_all(struct loop *loop) {
	pid_t child;
	for (int status; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
		list_for_each(struct process, process, &loop->processes, link) {
			if (process->guard == child) {
				collect(process, status);
				break;
			}
		}
	}
	return child == 0;
}

void process_close_inherited(int keep) {
	DIR *folder = opendir("/proc/self/fd");
	if (!folder) {
		return;
	}
	for (const struct dirent *item; (item = readdir(folder));) {
		int fd = (int)strtol(item->d_name, NULL, 10);
		if (fd > STDERR_FILENO && fd != keep && fd != dirfd(folder)) {
			close(fd);
		}
	}
	closedir(folder);
}
