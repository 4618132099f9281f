#include "client/runner/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "client/runner/guard.h"

bool process_start(struct process *process, const struct process_options *options) {
	int ends[2] = {-1, -1};
	if (options->capture && pipe2(ends, O_CLOEXEC) < 0) {
		return false;
	}
	pid_t parent = getpid(), guard = fork();
	if (guard == 0) {
		_exit(guard_run(options, ends[1], parent));
	}
	int error = errno;
	*process = (struct process){.guard = guard > 0 ? guard : 0, .output = ends[0]};
	if (options->capture) {
		close(ends[1]);
		fcntl(ends[0], F_SETFL, O_NONBLOCK);
	}
	if (guard < 0) {
		process_close_output(process);
	}
	errno = error;
	return guard > 0;
}

void process_close_output(struct process *process) {
	if (process->output >= 0) {
		close(process->output);
	}
	process->output = -1;
}

void process_stop(struct process *process) {
	if (process->guard) {
		kill(process->guard, SIGTERM);
		process->stopped = true;
	}
	process_close_output(process);
}
