#include <string.h>

#include "client/cli/pipeline.h"
#include "client/command/input.h"
#include "client/command/script.h"
#include "client/data/payload.h"

static bool check_fits_batch(const struct command *command, struct fault *fault) {
	return !command->query ||
	       fault_usage(fault, "in a batch, %s answers in JSON: leave out \"%.40s\"",
	                   command->op->name, command->query);
}

/* A line may start with the program's name, so that it can be pasted from a script. */
static bool parse_line(struct command *command, struct script_line line, struct fault *fault) {
	int first = line.count > 1 && strcmp(line.words[0], "scanout") == 0;
	return command_parse(command, line.words + first, line.count - first, fault);
}

static bool needs_runner(const struct buffer *text) {
	if (!text->length || !memmem(text->data, text->length, "file=", strlen("file="))) {
		return false;
	}
	struct script script;
	struct script_line line;
	struct fault ignored;
	bool valid = script_init(&script, text->data, text->length, &ignored), needs = false;
	while (valid && !needs && script_next(&script, &line, &ignored) && line.count) {
		struct command command;
		needs = parse_line(&command, line, &ignored) && payload_needs_runner(&command);
		command_finish(&command);
	}
	script_finish(&script);
	return needs;
}

static void add_line(struct pipeline *pipeline, struct script_line line, const char *name) {
	struct location location = {name, line.number};
	struct command command;
	struct fault fault;
	struct buffer json = {0};
	bool parsed = parse_line(&command, line, &fault);
	command.link = pipeline->cli->flags[FLAG_PRINT] ? NULL : &pipeline->cli->link;
	if (!parsed || !check_fits_batch(&command, &fault) || !payload_attach(&command, &fault) ||
	    !command_write(&command, &json, &fault)) {
		pipeline_refuse(pipeline, &fault, location);
	} else if (command.op != &ops[OP_QUIET]) {
		pipeline_add(pipeline, json.data, json.length, location);
	}
	if (*command.warning) {
		pipeline_warn(location, command.warning);
	}
	buffer_finish(&json);
	command_finish(&command);
}

static bool add_lines(struct pipeline *pipeline, const struct buffer *data, const char *name,
                      struct fault *fault) {
	struct script script;
	struct script_line line;
	bool valid = script_init(&script, data->data, data->length, fault);
	while (valid && (valid = script_next(&script, &line, fault)) && line.count) {
		add_line(pipeline, line, name);
	}
	script_finish(&script);
	return valid || fault_locate(fault, name);
}

enum status run_batch(struct cli *cli) {
	if (cli->word_count > 2) {
		return report(STATUS_USAGE, "batch takes one file; join several with cat");
	}
	struct pipeline pipeline;
	if (!pipeline_init(&pipeline, cli)) {
		return pipeline.status;
	}
	const char *path = cli->word_count == 2 ? cli->words[1] : "-";
	struct buffer data = {0};
	struct fault fault;
	pipeline_open_batch(&pipeline);
	bool is_read = input_read_all(path, &data, &fault);
	if (is_read && needs_runner(&data)) {
		pipeline.status = require_runner(cli, path, &data);
	}
	if (!is_read || (!pipeline.status && !add_lines(&pipeline, &data, input_name(path), &fault))) {
		pipeline_fail(&pipeline, &fault);
	}
	pipeline_close_batch(&pipeline);
	buffer_finish(&data);
	return pipeline_finish(&pipeline);
}
