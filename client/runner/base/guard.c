#include "client/runner/base/guard.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/connection/link.h"

#define GRACE_SECONDS 1
#define LINES_A_MINUTE 30
#define FLOOD_PAUSE_MILLISECONDS 20
/* As in the shell. */
#define STATUS_CANNOT_RUN 126
#define STATUS_SIGNAL_BASE 128

struct guard {
	const char *label;
	pid_t shell; /* 0 once it has exited. */
	int status;
	int signals, errors;
	bool told_to_stop;
	char line[400];
	size_t line_length;
	int lines_left;
	double minute_end;
};

static void set_variable(const char *name, const char *value) {
	if (value) {
		setenv(name, value, true);
	} else {
		unsetenv(name);
	}
}

/* When memory runs out, the kernel then kills a command rather than the screen. */
static void volunteer_for_oom_killer(void) {
	FILE *score = fopen("/proc/self/oom_score_adj", "we");
	if (score) {
		fputs("500", score);
		fclose(score);
	}
}

static _Noreturn void become_shell(const struct process_options *options, int output, int errors) {
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	volunteer_for_oom_killer();
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGPIPE, SIG_DFL);
	signal(SIGIO, SIG_DFL);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(output >= 0 ? output : errors, STDOUT_FILENO);
	dup2(errors, STDERR_FILENO);
	set_variable("SCANOUT_ID", options->id);
	set_variable("SCANOUT_KEY", options->key);
	set_variable("SCANOUT_VALUE", options->value);
	if (options->function) {
		_exit(options->function(options->data));
	}
	bool entered = chdir(options->folder) == 0;
	if (entered) {
		execl("/bin/sh", "sh", "-c", options->command, (char *)NULL);
	}
	perror(entered ? "/bin/sh" : options->folder);
	_exit(STATUS_CANNOT_RUN);
}

static void print_line(struct guard *guard) {
	guard->line[guard->line_length] = '\0';
	guard->line_length = 0;
	if (*guard->line && guard->lines_left >= 0) {
		report(STATUS_DONE, "%s: %s", guard->label,
		       guard->lines_left-- ? guard->line : "(further messages are left out)");
	}
}

static void relay_errors(struct guard *guard) {
	char data[16 << 10];
	ssize_t count = read(guard->errors, data, sizeof data);
	if (link_clock_seconds() >= guard->minute_end) {
		guard->minute_end = link_clock_seconds() + 60;
		guard->lines_left = LINES_A_MINUTE;
	}
	for (ssize_t i = 0; i < count; i++) {
		if (data[i] == '\n' || data[i] == '\r') {
			print_line(guard);
		} else if (guard->line_length < sizeof guard->line - 1) {
			guard->line[guard->line_length++] = data[i] == '\t' || !data[i] ? ' ' : data[i];
		}
	}
	if (count <= 0) {
		close(guard->errors);
		guard->errors = -1;
	} else if (guard->lines_left < 0 || guard->line_length == sizeof guard->line - 1) {
		/* The full pipe then holds up a command that floods, which would else take a processor. */
		poll(NULL, 0, FLOOD_PAUSE_MILLISECONDS);
	}
}

/* Waits for a signal or a message. False if there was none in that time. */
static bool attend(struct guard *guard, int milliseconds) {
	struct pollfd ready[] = {{guard->signals, POLLIN}, {guard->errors, POLLIN}};
	int count = poll(ready, 2, milliseconds);
	struct signalfd_siginfo info;
	if (ready[0].revents && read(guard->signals, &info, sizeof info) == sizeof info) {
		guard->told_to_stop |= info.ssi_signo == SIGTERM;
	}
	if (ready[1].revents) {
		relay_errors(guard);
	}
	return count > 0;
}

/* Returns whether any child is left. */
static bool reap(struct guard *guard) {
	pid_t child;
	for (int status; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
		if (child == guard->shell) {
			guard->shell = 0;
			guard->status =
				WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL_BASE + WTERMSIG(status);
		}
	}
	return child == 0;
}

/* waitid refuses a process that is not a child, and with these flags changes nothing. */
static bool is_child(pid_t process) {
	siginfo_t info;
	return process > 0 && waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* Orphans become the guard's children, so repeating this reaches every descendant. */
static void signal_children(const struct guard *guard, int number) {
	if (guard->shell) {
		kill(-guard->shell, number);
	}
	DIR *folder = opendir("/proc");
	if (!folder) {
		return;
	}
	for (const struct dirent *item; (item = readdir(folder));) {
		pid_t child = strtol(item->d_name, NULL, 10);
		pid_t group = is_child(child) ? getpgid(child) : -1;
		if (group > 1 && group != guard->shell) {
			kill(group == getpgrp() ? child : -group, number);
		}
	}
	closedir(folder);
}

/* A process that cannot be killed keeps the guard waiting, so that no second one is started. */
static void end_descendants(struct guard *guard) {
	if (reap(guard)) {
		signal_children(guard, SIGTERM);
	}
	double deadline = link_clock_seconds() + GRACE_SECONDS;
	while (reap(guard) && link_clock_seconds() < deadline) {
		attend(guard, 50);
	}
	for (int milliseconds = 1; reap(guard); milliseconds = MIN(2 * milliseconds, 10000)) {
		signal_children(guard, SIGKILL);
		attend(guard, milliseconds);
	}
}

static bool start_shell(struct guard *guard, const struct process_options *options, int output) {
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGTERM);
	int ends[2];
	if ((guard->signals = signalfd(-1, &signals, SFD_CLOEXEC)) < 0 || pipe2(ends, O_CLOEXEC) < 0 ||
	    (guard->shell = fork()) < 0) {
		return false;
	}
	if (guard->shell == 0) {
		become_shell(options, output, ends[1]);
	}
	/* Both sides do this, so that the group exists whichever runs first. */
	setpgid(guard->shell, guard->shell);
	guard->errors = ends[0];
	close(ends[1]);
	if (output >= 0) {
		close(output);
	}
	return true;
}

int guard_run(const struct process_options *options, int output, pid_t parent) {
	/* With a session and a name of its own, it survives what kills its parent by group or name. */
	setsid();
	prctl(PR_SET_NAME, "scanout-guard");
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (getppid() != parent) {
		return STATUS_CANNOT_RUN;
	}
	process_close_inherited(output);
	struct guard guard = {.label = options->label, .status = STATUS_CANNOT_RUN};
	if (!start_shell(&guard, options, output)) {
		report(STATUS_REFUSED, "%s: cannot start a shell: %s", guard.label, strerror(errno));
		return STATUS_CANNOT_RUN;
	}
	while (reap(&guard) && guard.shell && !guard.told_to_stop) {
		attend(&guard, -1);
	}
	end_descendants(&guard);
	for (int rounds = 0; rounds < 8 && guard.errors >= 0 && attend(&guard, 0); rounds++) {
	}
	print_line(&guard);
	return guard.status;
}
