#include "state/crash_guard.h"

#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "protocol/macros.h"

#define NOTES_NAME "failed-starts"

/* Of the processor's time, so that a slow disk or a stopped process does not count. */
#define HANG_SECONDS 60

static const int fatal_signals[] = {SIGSEGV, SIGILL, SIGFPE, SIGABRT, SIGPROF};

/* A signal's handler takes no argument of ours. */
static int watched_folder;
static struct sigaction usual_actions[ARRAY_LENGTH(fatal_signals)];

static void stop_watching(void) {
	for (size_t i = 0; i < ARRAY_LENGTH(fatal_signals); i++) {
		sigaction(fatal_signals[i], &usual_actions[i], NULL);
	}
}

static void handle_fatal_signal(int number, siginfo_t *info, void *context) {
	bool own_doing = info->si_code > 0 || info->si_pid == getpid();
	int fd = own_doing ? openat(watched_folder, NOTES_NAME,
	                            O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)
	                   : -1;
	if (fd >= 0 && write(fd, "\n", 1) == 1) {
		fsync(fd);
	}
	stop_watching();
	raise(number);
}

int crash_guard_failures(int folder) {
	struct stat status;
	return fstatat(folder, NOTES_NAME, &status, 0) == 0 ? (int)MIN(status.st_size, 1000) : 0;
}

void crash_guard_begin(int folder) {
	watched_folder = folder;
	struct sigaction action = {.sa_sigaction = handle_fatal_signal, .sa_flags = SA_SIGINFO};
	for (size_t i = 0; i < ARRAY_LENGTH(fatal_signals); i++) {
		sigaction(fatal_signals[i], &action, &usual_actions[i]);
	}
	setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HANG_SECONDS}, NULL);
}

void crash_guard_end(int folder) {
	setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
	stop_watching();
	unlinkat(folder, NOTES_NAME, 0);
}
