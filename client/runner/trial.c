#include "client/runner/trial.h"

#include <stdlib.h>
#include <string.h>

#include "client/command/command.h"
#include "client/connection/reply.h"
#include "client/runner/base/memory.h"
#include "client/runner/private_daemon.h"
#include "client/runner/screen/declaration.h"
#include "protocol/json.h"

static bool has_all_required(const struct line *line) {

	for (const uint16_t *field = line->op->required; field && *field; field++) {
		if (!line_has_field(line, fields[*field].name) && !line_is_fed(line)) {
			return false;
		}
	}
	return true;
}

/* NULL if the line cannot be tried before it runs. */
static cJSON *try_trigger(const struct screen_file *file, const struct line *line) {
	const struct line *target = line->name ? screen_file_find_target(file, line) : NULL;
	bool merges = target && (line->op == &ops[OP_SET] || line->op == target->op);
	if (!merges && !(line->op->flags & OP_IS_OBJECT && has_all_required(line))) {
		return NULL;
	}
	cJSON *command = declaration_of_line(merges ? target : line, false);
	json_set_all(command, line->fields);
	char *id = text_format("%zu@%.100s", line->index, line->name);
	json_set_string(command, "op", (merges ? target : line)->op->name);
	json_set_string(command, "id", id);
	free(id);
	return command;
}

void trial_init(struct trial *trial, struct screen_file *file) {
	cJSON *commands;
	*trial = (struct trial){file,
	                        declaration_start(file->options->owner, &commands),
	                        {memory_allocate(file->line_count * sizeof(struct line *))}};
	cJSON_AddTrueToObject(trial->command, "check");
	file_for_each_line(line, file) {
		cJSON *command = line->kind == LINE_AT || line->kind == LINE_WHEN ? try_trigger(file, line)
		                 : line->op ? declaration_of_line(line, false)
		                            : NULL;
		if (command) {
			cJSON_AddItemToArray(commands, command);
			trial->lines.lines[trial->lines.count++] = line;
		}
	}
}

void trial_finish(struct trial *trial) {
	cJSON_Delete(trial->command);
	free(trial->lines.lines);
	*trial = (struct trial){0};
}

static const struct line *find_line(const struct trial *trial, const cJSON *error) {
	double index = json_number(error, "index");
	return index >= 0 && index < (double)trial->lines.count ? trial->lines.lines[(size_t)index]
	                                                        : NULL;
}

bool trial_judge(struct trial *trial, const cJSON *reply) {
	const cJSON *errors = json_member(reply, "errors"), *error;
	const char *code = json_string(json_member(reply, "error"), "code");
	cJSON_ArrayForEach(error, errors) {
		screen_file_refuse(trial->file, find_line(trial, error), json_string(error, "message"));
	}
	if (reply_error(reply) && !cJSON_GetArraySize(errors)) {
		screen_file_refuse(trial->file, NULL, reply_error(reply));
	}
	return code && strcmp(code, "conflict") == 0;
}

/* Which screens there are is known only where the file runs. */
static void forget_screens(cJSON *declare) {
	cJSON *command;
	cJSON_ArrayForEach(command, json_member(declare, "commands")) {
		cJSON_DeleteItemFromObjectCaseSensitive(command, "screen");
	}
}

void trial_run_alone(struct screen_file *file) {
	struct trial trial;
	struct private_daemon daemon;
	trial_init(&trial, file);
	forget_screens(trial.command);
	char *text = cJSON_PrintUnformatted(trial.command);
	const char *answer = private_daemon_start(&daemon, "1280x720")
	                         ? reply_await(&daemon.link, text, strlen(text))
	                         : NULL;
	cJSON *reply = answer ? reply_parse(answer) : NULL;
	const cJSON *warning;
	if (reply) {
		trial_judge(&trial, reply);
	} else {
		screen_file_refuse(file, NULL, "it cannot be checked, since scanoutd does not start");
	}
	cJSON_ArrayForEach(warning, json_member(reply, "warnings")) {
		char *message = text_format("warning: %s", json_string(warning, "message"));
		if (find_line(&trial, warning)) {
			line_report(find_line(&trial, warning), message);
		}
		free(message);
	}
	cJSON_Delete(reply);
	free(text);
	private_daemon_finish(&daemon);
	trial_finish(&trial);
}
