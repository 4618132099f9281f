#include "client/media/video/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/macros.h"

#define STATUS_NOT_FOUND 127
#define HANG_UP_MILLISECONDS 1000
/* Standard input, output and error, and descriptor 3. */
#define STREAM_COUNT 4

const char ffmpeg_missing[] = "playing video needs ffmpeg (Debian: ffmpeg)";
const char ffmpeg_login_refused[] = "the login was refused";

void ffmpeg_call_init(struct ffmpeg_call *call, const char *program) {
	*call = (struct ffmpeg_call){0};
	ffmpeg_call_add(call, program, "-loglevel", "error");
	if (strcmp(program, "ffmpeg") == 0) {
		ffmpeg_call_add(call, "-nostdin");
	}
}

void ffmpeg_call_add_all(struct ffmpeg_call *call, const char *const *words) {
	while (*words && call->count + 1 < (int)ARRAY_LENGTH(call->words)) {
		call->words[call->count++] = *words++;
	}
}

void ffmpeg_call_read(struct ffmpeg_call *call, const struct address *address,
                      const char *directives) {
	if (address->kind == ADDRESS_FILE) {
		/* With "file:" before it, no name is taken for a protocol. */
		if (asprintf(&call->file, "file:%s", address->path) < 0) {
			call->file = NULL;
			call->input.failed = true;
		}
		ffmpeg_call_add(call, "-i", call->file);
		return;
	}
	/* `file` is not among them, so that a playlist on a server cannot name a local file. */
	snprintf(call->protocols, sizeof call->protocols,
	         "pipe,http,https,httpproxy,tls,tcp,udp,rtp,crypto,data,%s", address->scheme);
	address_write_list(&call->input, address, directives);
	call->hangs_up = address_is_rtsp(address);
	ffmpeg_call_add(call, "-f", "concat", "-safe", "0", "-auto_convert", "0", "-fpsprobesize", "0",
	                "-protocol_whitelist", call->protocols, "-i", "pipe:0");
}

/* Sets the program's end of each stream, and ours. */
static bool open_streams(const struct ffmpeg_call *call, int theirs[], int ours[]) {
	int ends[2];
	if (call->streamed) {
		if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
			return false;
		}
		ours[0] = ends[0];
		theirs[0] = ends[1];
	} else if ((theirs[0] = memfd_create("ffmpeg-input", MFD_CLOEXEC)) < 0 ||
	           pwrite(theirs[0], call->input.data ?: "", call->input.length, 0) < 0) {
		return false;
	}
	/* A full pipe drops further messages, and never holds the program up. */
	for (int i = 1; i < STREAM_COUNT; i++) {
		if (pipe2(ends, O_CLOEXEC | (i == STDOUT_FILENO ? 0 : O_NONBLOCK)) < 0) {
			return false;
		}
		ours[i] = ends[0];
		theirs[i] = ends[1];
	}
	return true;
}

/*
 * A second signal would stop ffmpeg before it has sent RTSP's TEARDOWN. So a program that hangs up
 * is out of Ctrl-C's reach, and learns of our death when its output breaks.
 */
static _Noreturn void become_program(const struct ffmpeg_call *call, int streams[]) {
	if (call->hangs_up) {
		setpgid(0, 0);
	} else {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	}
	for (int i = 0; i < STREAM_COUNT; i++) {
		streams[i] = fcntl(streams[i], F_DUPFD_CLOEXEC, STREAM_COUNT);
	}
	for (int i = 0; i < STREAM_COUNT; i++) {
		dup2(streams[i], i);
	}
	execvp(call->words[0], (char **)call->words);
	_exit(STATUS_NOT_FOUND);
}

static void close_all(const int fds[], int count) {
	for (int i = 0; i < count; i++) {
		if (fds[i] >= 0) {
			close(fds[i]);
		}
	}
}

const char *ffmpeg_start(struct ffmpeg *ffmpeg, struct ffmpeg_call *call) {
	int theirs[] = {-1, -1, -1, -1}, ours[] = {-1, -1, -1, -1};
	errno = ENOMEM;
	pid_t pid = !call->input.failed && open_streams(call, theirs, ours) ? fork() : -1;
	if (pid == 0) {
		become_program(call, theirs);
	}
	const char *cause = pid < 0 ? strerror(errno) : NULL;
	if (cause) {
		close_all(ours, STREAM_COUNT);
	} else {
		*ffmpeg = (struct ffmpeg){pid, ours[0], ours[1], ours[3], ours[2], call->hangs_up};
	}
	close_all(theirs, STREAM_COUNT);
	buffer_finish(&call->input);
	free(call->file);
	return cause;
}

static const char *cause_in(const char *messages) {
	static const struct {
		const char *message, *cause;
	} causes[] = {
		{"returned 401", ffmpeg_login_refused},
		{"returned 403", "access is forbidden"},
		{"returned 404", "not found on the server"},
		{"returned 4", "the server refused"},
		{"returned 5", "the server failed"},
		{"Failed to resolve", "unknown host"},
		{"Connection refused", "connection refused"},
		{"Connection reset", "connection lost"},
		{"timed out", "timed out"},
		{"No route to host", "host unreachable"},
		{"is unreachable", "host unreachable"},
		{"Protocol not found", "ffmpeg lacks that protocol"},
		{"No such file", "no such file"},
		{"Permission denied", "permission denied"},
		{"matches no streams", "it has no picture"},
		{"Invalid data found", "not a video that ffmpeg knows"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(causes); i++) {
		if (strstr(messages, causes[i].message)) {
			return causes[i].cause;
		}
	}
	return NULL;
}

const char *ffmpeg_stop(struct ffmpeg *ffmpeg) {
	if (!ffmpeg->pid) {
		return NULL;
	}
	/* One that has closed its output is on its way out, and may still have a reason to write. */
	struct pollfd output = {ffmpeg->output};
	bool ending = poll(&output, 1, 0) > 0;
	close_all((int[]){ffmpeg->input, ffmpeg->output, ffmpeg->side}, 3);
	if (ffmpeg->hangs_up && !ending) {
		kill(ffmpeg->pid, SIGTERM);
	}
	if (ffmpeg->hangs_up || ending) {
		poll(&(struct pollfd){ffmpeg->messages}, 1, HANG_UP_MILLISECONDS);
	}
	int status = 0;
	kill(ffmpeg->pid, SIGKILL);
	waitpid(ffmpeg->pid, &status, 0);

	char messages[16 << 10];
	ssize_t length = read(ffmpeg->messages, messages, sizeof messages - 1);
	messages[MAX(length, 0)] = '\0';
	close(ffmpeg->messages);
	*ffmpeg = (struct ffmpeg){0};
	return WIFEXITED(status) && WEXITSTATUS(status) == STATUS_NOT_FOUND ? ffmpeg_missing
	                                                                    : cause_in(messages);
}
