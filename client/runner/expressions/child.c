#include "client/runner/expressions/child.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "client/runner/base/process.h"
#include "client/runner/expressions/program.h"
#include "protocol/limits.h"
#include "protocol/utf8.h"

#define TIME_LIMIT_SECONDS 1
#define MEMORY_LIMIT_BYTES (128 << 20)
#define RESULT_LIMIT_BYTES (4 << 20)

struct child {
	struct programs programs;
	jv definitions, input, variables;
	FILE *answers;
};

/* The limit is on top of what the process was forked with, which a sanitizer makes vast. */
static void limit_memory(void) {
	char line[200] = "";
	FILE *status = fopen("/proc/self/status", "re");
	while (status && fgets(line, sizeof line, status) && strncmp(line, "VmData:", 7) != 0) {
	}
	if (status) {
		fclose(status);
	}
	rlim_t bytes =
		strtoull(line + strcspn(line, "0123456789"), NULL, 10) * 1024 + MEMORY_LIMIT_BYTES;
	setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* SIGPROF ends the process once it has computed for that long. */
static void limit_time(int seconds) {
	setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {seconds}}, NULL);
}

static void answer(struct child *child, char kind, const char *text) {
	fprintf(child->answers, "%c%s\n", kind, text);
	fflush(child->answers);
}

static void answer_mistake(void *owner, const struct formula *formula, const char *message) {
	struct child *child = owner;
	fprintf(child->answers, "%c%d %s\n", ANSWER_MISTAKE, formula->index, message);
}

static void answer_error(struct child *child, jv error) {
	jv text = jv_get_kind(error) == JV_KIND_STRING ? error : jv_dump_string(error, 0);
	char message[FAULT_MESSAGE_BYTES];
	snprintf(message, sizeof message, "%s", jv_string_value(text));
	utf8_make_printable(message);
	answer(child, ANSWER_ERROR, message);
	jv_free(text);
}

/* Returns an array, or else an invalid value with a message. */
static jv collect_results(jq_state *program, int most) {
	jv results = jv_array(), next;
	while (jv_is_valid(next = jq_next(program))) {
		results = jv_array_append(results, next);
		if (jv_array_length(jv_copy(results)) > most) {
			jv_free(results);
			return jv_invalid_with_msg(
				jv_string(most == 1 ? "it has several results: put it in [ ] for a list"
			                        : "it has more results than a screen has objects"));
		}
	}
	if (jv_invalid_has_msg(jv_copy(next))) {
		jv_free(results);
		return next;
	}
	jv_free(next);
	return results;
}

static void run(struct child *child, const char *request) {
	char *wall;
	const struct formula *formula = child->programs.file->formulas[strtol(request, &wall, 10)];
	bool is_list = formula->role == ROLE_EACH;
	child->programs.functions.wall = strtod(wall, NULL);
	limit_time(TIME_LIMIT_SECONDS);
	jv results =
		collect_results(programs_start(&child->programs, formula, jv_copy(child->input),
	                                   jv_copy(child->definitions), jv_copy(child->variables)),
	                    is_list ? LIMIT_OBJECTS : 1);
	if (!jv_is_valid(results)) {
		answer_error(child, jv_invalid_get_msg(results));
	} else {
		jv result = is_list ? results : jv_array_get(jv_array_append(results, jv_null()), 0);
		jv text = jv_dump_string(result, 0);
		if (jv_string_length_bytes(jv_copy(text)) > RESULT_LIMIT_BYTES) {
			answer(child, ANSWER_ERROR, "its result is past the limit of 4 MiB");
		} else {
			answer(child, ANSWER_RESULT, jv_string_value(text));
		}
		jv_free(text);
	}
	limit_time(0);
}

static void serve(struct child *child, char *request) {
	char *json = strchr(request, ' ');
	if (*request == REQUEST_RUN || !json) {
		run(child, request + 1);
		return;
	}
	*json++ = '\0';
	jv value = jv_parse(json);
	if (!jv_is_valid(value)) {
		jv_free(value);
		value = jv_null();
	}
	if (*request == REQUEST_DEFINE) {
		child->definitions = jv_object_set(child->definitions, jv_string(request + 1), value);
		return;
	}
	jv *slot = *request == REQUEST_INPUT ? &child->input : &child->variables;
	jv_free(*slot);
	*slot = value;
}

int child_serve(const struct screen_file *file, int socket) {
	prctl(PR_SET_NAME, "scanout-jq");
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGPROF, SIG_DFL);
	process_close_inherited(socket);
	/* jq's own functions that print or halt must not put data in the log. */
	int nowhere = open("/dev/null", O_RDWR);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		dup2(nowhere, fd);
	}
	limit_memory();
	struct child child = {
		.definitions = jv_object(), jv_null(), jv_object(), fdopen(dup(socket), "w")};
	FILE *requests = fdopen(socket, "r");
	if (!requests || !child.answers) {
		return STATUS_REFUSED;
	}
	programs_compile(&child.programs, file, answer_mistake, &child);
	answer(&child, ANSWER_READY, "");
	char *request = NULL;
	for (size_t bytes = 0; getline(&request, &bytes, requests) > 0; bytes = 0) {
		serve(&child, request);
		free(request);
		request = NULL;
	}
	free(request);
	return STATUS_DONE;
}
