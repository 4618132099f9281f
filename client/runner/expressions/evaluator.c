#include "client/runner/expressions/evaluator.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/runner/base/memory.h"
#include "client/runner/expressions/child.h"
#include "client/runner/file/names.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"
#include "protocol/number.h"

/* The child limits its own processor time. This is for one that gets none, and for compiling. */
#define SILENCE_MILLISECONDS 60000
/* An expression that ended the child holds up the others, so it is tried again ever more rarely. */
#define FIRST_BAN_SECONDS 10
#define LAST_BAN_SECONDS 3600
#define READ_BYTES (64 << 10)

struct ban {
	double seconds, until;
	const char *reason;
};

struct evaluator {
	struct screen_file *file;
	struct loop *loop;
	pid_t child; /* 0 while there is none. */
	int socket;
	struct buffer requests, answers;
	size_t answer_bytes;      /* Of the answer that was last read, which is still in `answers`. */
	const char **definitions; /* For each line. */
	bool *unsent;             /* Likewise: whether the child lacks that definition. */
	struct ban *bans;         /* For each formula. */
	unsigned long serial;     /* Of the context that the child has. */
};

/* Returns why it ended, if it did so by itself. */
static const char *stop_child(struct evaluator *evaluator) {
	int status = 0;
	if (evaluator->child > 0) {
		close(evaluator->socket);
		kill(evaluator->child, SIGKILL);
		waitpid(evaluator->child, &status, 0);
	}
	evaluator->child = 0;
	evaluator->serial++;
	evaluator->answer_bytes = 0;
	buffer_finish(&evaluator->answers);
	return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF
	           ? "an expression takes too long"
	           : "an expression takes too much memory";
}

static bool wait_for(const struct evaluator *evaluator, short events) {
	int count;
	while ((count = poll(&(struct pollfd){evaluator->socket, events}, 1, SILENCE_MILLISECONDS)) <
	           0 &&
	       errno == EINTR) {
	}
	return count > 0;
}

static bool send_requests(struct evaluator *evaluator) {
	struct buffer *requests = &evaluator->requests;
	ssize_t count = requests->failed ? -1 : 0;
	for (size_t sent = 0; count >= 0 && sent < requests->length; sent += count) {
		count = wait_for(evaluator, POLLOUT)
		            ? send(evaluator->socket, requests->data + sent, requests->length - sent,
		                   MSG_NOSIGNAL | MSG_DONTWAIT)
		            : -1;
	}
	buffer_reset(requests, READ_BYTES);
	return count >= 0;
}

/* The next line, which lasts until the one after it is read. NULL if the child has ended. */
static char *read_answer(struct evaluator *evaluator) {
	struct buffer *answers = &evaluator->answers;
	buffer_consume(answers, evaluator->answer_bytes);
	if (!answers->length) {
		buffer_reset(answers, 2 * (size_t)READ_BYTES);
	}
	char *end = answers->length ? memchr(answers->data, '\n', answers->length) : NULL;
	while (!end) {
		char *room = memory_check(buffer_reserve(answers, READ_BYTES));
		ssize_t count = wait_for(evaluator, POLLIN) ? read(evaluator->socket, room, READ_BYTES) : 0;
		if (count <= 0) {
			return NULL;
		}
		answers->length += count;
		end = memchr(room, '\n', count);
	}
	*end = '\0';
	evaluator->answer_bytes = end + 1 - answers->data;
	return answers->data;
}

static void refuse(struct evaluator *evaluator, const char *answer) {
	char *message;
	const struct formula *formula = evaluator->file->formulas[strtol(answer, &message, 10)];
	char *name =
		*++message == '$' ? text_format("%.*s", (int)strcspn(message + 1, " "), message + 1) : NULL;
	char *advice = name ? names_suggest(evaluator->file, formula, name) : text_copy("");
	bool is_query = strcmp(formula->name, "variables") == 0;
	char *whole = text_format("%s: %s%s", is_query ? "query" : formula->name, message, advice);
	screen_file_refuse(evaluator->file, formula->line, whole);
	free(whole);
	free(advice);
	free(name);
}

static bool start_child(struct evaluator *evaluator) {
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
		return false;
	}
	evaluator->child = fork();
	if (evaluator->child == 0) {
		_exit(child_serve(evaluator->file, ends[1]));
	}
	close(ends[1]);
	evaluator->socket = ends[0];
	if (evaluator->child < 0) {
		close(ends[0]);
		evaluator->child = 0;
		return false;
	}
	memset(evaluator->unsent, true, evaluator->file->line_count);
	const char *answer;
	while ((answer = read_answer(evaluator)) && *answer == ANSWER_MISTAKE) {
		refuse(evaluator, answer + 1);
	}
	if (!answer) {
		stop_child(evaluator);
	}
	return answer;
}

struct evaluator *evaluator_create(struct screen_file *file, struct loop *loop) {
	struct evaluator *evaluator = memory_allocate(sizeof *evaluator);
	*evaluator = (struct evaluator){
		file,
		loop,
		.definitions = memory_allocate(file->line_count * sizeof(char *)),
		.unsent = memory_allocate(file->line_count),
		.bans = memory_allocate(file->formula_count * sizeof(struct ban)),
	};
	if (file->formula_count && !start_child(evaluator)) {
		screen_file_refuse(file, NULL,
		                   "its expressions cannot be compiled: there is too little memory");
	}
	return evaluator;
}

void evaluator_destroy(struct evaluator *evaluator) {
	if (evaluator) {
		stop_child(evaluator);
		buffer_finish(&evaluator->requests);
		free(evaluator->definitions);
		free(evaluator->unsent);
		free(evaluator->bans);
		free(evaluator);
	}
}

void evaluator_define(struct evaluator *evaluator, const struct line *line, const char *json) {
	evaluator->definitions[line->index] = json;
	evaluator->unsent[line->index] = true;
}

static void add_request(struct evaluator *evaluator, char kind, const char *name,
                        const char *rest) {
	buffer_append(&evaluator->requests, &kind, 1);
	buffer_append_text(&evaluator->requests, name);
	buffer_append_text(&evaluator->requests, " ");
	buffer_append_text(&evaluator->requests, rest ? rest : "null");
	buffer_append_text(&evaluator->requests, "\n");
}

static void add_requests(struct evaluator *evaluator, const struct formula *formula,
                         struct context *context) {
	for (size_t i = 0; i < formula->uses.count; i++) {
		const struct line *line = formula->uses.lines[i];
		if (line->kind != LINE_OBJECT && evaluator->unsent[line->index]) {
			add_request(evaluator, REQUEST_DEFINE, line->name, evaluator->definitions[line->index]);
			evaluator->unsent[line->index] = false;
		}
	}
	if (!context->serial || context->serial != evaluator->serial) {
		char *variables = context->variables ? cJSON_PrintUnformatted(context->variables) : NULL;
		add_request(evaluator, REQUEST_INPUT, "", context->input);
		add_request(evaluator, REQUEST_VARIABLES, "", variables ? variables : "{}");
		context->serial = ++evaluator->serial;
		free(variables);
	}
	char index[NUMBER_TEXT_BYTES], wall[NUMBER_TEXT_BYTES];
	add_request(evaluator, REQUEST_RUN, number_format(index, formula->index),
	            number_format(wall, loop_wall(evaluator->loop)));
}

static cJSON *fail(struct fault *fault, const char *brief, const struct formula *formula,
                   const char *detail) {
	fault_at(fault, 0, "%.60s: %.400s", formula->name, detail);
	fault_brief(fault, brief);
	return NULL;
}

cJSON *evaluator_run(struct evaluator *evaluator, const struct formula *formula,
                     struct context *context, struct fault *fault) {
	struct ban *ban = &evaluator->bans[formula->index];
	if (ban->reason && loop_now(evaluator->loop) < ban->until) {
		return fail(fault, ban->reason, formula, ban->reason);
	}
	if (!evaluator->child && !start_child(evaluator)) {
		return fail(fault, "cannot start jq", formula, "cannot start jq");
	}
	add_requests(evaluator, formula, context);
	const char *answer = send_requests(evaluator) ? read_answer(evaluator) : NULL;
	if (!answer) {
		ban->reason = stop_child(evaluator);
		ban->seconds = CLAMP(2 * ban->seconds, FIRST_BAN_SECONDS, LAST_BAN_SECONDS);
		ban->until = loop_now(evaluator->loop) + ban->seconds;
		return fail(fault, ban->reason, formula, ban->reason);
	}
	cJSON *result = *answer == ANSWER_RESULT ? cJSON_Parse(answer + 1) : NULL;
	/* jq's messages quote the values that it met, which here may be secrets. */
	bool may_quote =
		*answer == ANSWER_ERROR && !formula->uses_environment && formula->role != ROLE_SETTING;
	return result ? result
	              : fail(fault, "an expression failed", formula,
	                     may_quote ? answer + 1 : "the expression failed");
}

/* A double holds every whole number of up to this many digits, and is near enough for a fraction.
 */
static bool would_be_rounded(const cJSON *json) {
	const char *digits = json_digits(json);
	return digits && !strpbrk(digits, ".eE") && fabs(json->valuedouble) >= 0x1p53;
}

static void put_data(struct buffer *out, const char *key, const cJSON *json) {
	if (cJSON_IsArray(json) || cJSON_IsObject(json)) {
		json_open(out, key, cJSON_IsArray(json) ? '[' : '{');
		for (const cJSON *item = json->child; item; item = item->next) {
			put_data(out, cJSON_IsArray(json) ? NULL : item->string, item);
		}
		json_close(out, cJSON_IsArray(json) ? ']' : '}');
	} else if (cJSON_IsString(json) || would_be_rounded(json)) {
		json_put_string(out, key, json->valuestring);
	} else if (cJSON_IsBool(json)) {
		json_put_boolean(out, key, cJSON_IsTrue(json));
	} else {
		json_put_number(out, key, cJSON_GetNumberValue(json));
	}
}

char *evaluator_print(const cJSON *data) {
	struct buffer text = {0};
	put_data(&text, NULL, data);
	buffer_append(&text, "", 1);
	return memory_check(text.failed ? NULL : realloc(text.data, text.length));
}
