#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/cli/cli.h"
#include "client/command/json_text.h"
#include "client/connection/reply.h"
#include "client/data/payload.h"

static enum status write_file(const char *path, const struct buffer *data) {
	if (!path || strcmp(path, "-") == 0) {
		fwrite(data->data, 1, data->length, stdout);
		return STATUS_DONE;
	}
	FILE *file = fopen(path, "we");
	bool written = file && fwrite(data->data, 1, data->length, file) == data->length;
	if (!file || fclose(file) != 0 || !written) {
		return report(STATUS_REFUSED, "cannot write %s: %s", path, strerror(errno));
	}
	return STATUS_DONE;
}

static enum status save_screenshot(const cJSON *reply, const char *path) {
	struct buffer data = {0};
	enum status status = reply_decode_data(reply, &data);
	status = status ? status : write_file(path, &data);
	buffer_finish(&data);
	return status;
}

static enum status query(struct cli *cli, const struct command *command,
                         const struct buffer *line) {
	const char *word = command->query;
	bool screenshot = command->op == &ops[OP_SCREENSHOT];
	if (screenshot && (!word || strcmp(word, "-") == 0) && isatty(STDOUT_FILENO)) {
		return report(STATUS_USAGE, "name a file, as in scanout screenshot screen.png, or look at "
		                            "the screen here with scanout preview");
	}
	cJSON *reply = NULL;
	enum status status = reply_ask(&cli->link, line->data, line->length, &reply);
	if (!status) {
		status = screenshot ? save_screenshot(reply, word) : reply_print(reply, word);
	}
	cJSON_Delete(reply);
	return status;
}

/* A cancel is an answer like any other, so it gives a status and no message. */
static enum status ask(struct link *link, const struct buffer *question) {
	enum status status = reply_ask(link, question->data, question->length, NULL);
	if (status) {
		return status;
	}
	link->timeout_seconds = 0;
	const char *line = link_read_line(link);
	if (!line) {
		return link_lost(link);
	}
	cJSON *answer = reply_parse(line);
	status = reply_print_value(answer) ? STATUS_DONE : STATUS_REFUSED;
	cJSON_Delete(answer);
	return status;
}

static enum status send_line(struct cli *cli, const struct command *command,
                             const struct buffer *line) {
	if (*command->warning) {
		report(STATUS_DONE, "warning: %s", command->warning);
	}
	if (cli->flags[FLAG_PRINT]) {
		return json_print_command(line->data, line->length);
	}
	if (command->op == &ops[OP_ASK]) {
		return ask(&cli->link, line);
	}
	return command->op->flags & OP_IS_QUERY ? query(cli, command, line)
	                                        : reply_ask(&cli->link, line->data, line->length, NULL);
}

static enum status deliver(struct cli *cli, const struct command *command) {
	struct buffer line = {0};
	struct fault fault;
	enum status status = command_write(command, &line, &fault) ? send_line(cli, command, &line)
	                                                           : report_fault(&fault);
	buffer_finish(&line);
	return status;
}

/* False at the end of the input. */
static bool wait_for_enter(void) {
	int c;
	fflush(stdout);
	while ((c = getchar()) != EOF && c != '\n') {
	}
	return c != EOF;
}

/* Depth lasts for one command, so each step sends all the polygons so far. */
static enum status step_through(struct cli *cli, struct command *command, const struct mesh *mesh) {
	enum status status = cli->flags[FLAG_PRINT] ? STATUS_DONE : link_open(&cli->link);
	if (!status && isatty(STDIN_FILENO)) {
		report(status, "press Enter for each polygon, or Ctrl-D to stop");
	}
	for (size_t i = 0; !status && i < mesh_count(mesh) && wait_for_enter(); i++) {
		struct fault fault;
		status = payload_put_mesh(command, mesh, i + 1, &fault) ? deliver(cli, command)
		                                                        : report_fault(&fault);
		if (!status && !cli->flags[FLAG_PRINT]) {
			mesh_print_polygon(mesh, i);
		}
	}
	return status;
}

static enum status run_steps(struct cli *cli, struct command *command) {
	if (!command->file || strcmp(command->file, "-") == 0) {
		return report(STATUS_USAGE, "--step needs file=PATH, since it reads Enter from stdin");
	}
	struct mesh mesh;
	struct fault fault;
	enum status status = payload_read_mesh(command, &mesh, &fault)
	                         ? step_through(cli, command, &mesh)
	                         : report_fault(&fault);
	mesh_finish(&mesh);
	return status;
}

static enum status run_command(struct cli *cli, struct command *command) {
	if (cli->flags[FLAG_STEP]) {
		return run_steps(cli, command);
	}
	/* A subscription ends with its connection, so it is only of use to one who stays. */
	if (command->op == &ops[OP_SUBSCRIBE]) {
		cli->flags[FLAG_JSON] = "";
		return run_events(cli);
	}
	/* It would get no answer, and this connection has nothing more to be quiet about. */
	if (command->op == &ops[OP_QUIET] && !cli->flags[FLAG_PRINT]) {
		return link_open(&cli->link);
	}
	enum status status =
		payload_needs_runner(command) ? require_runner(cli, NULL, NULL) : STATUS_DONE;
	if (status) {
		return status;
	}
	command->link = cli->flags[FLAG_PRINT] ? NULL : &cli->link;
	struct fault fault;
	return payload_attach(command, &fault) ? deliver(cli, command) : report_fault(&fault);
}

enum status run_op(struct cli *cli) {
	struct command command;
	struct fault fault;
	enum status status = command_parse(&command, cli->words, cli->word_count, &fault)
	                         ? run_command(cli, &command)
	                         : report_fault(&fault);
	command_finish(&command);
	return status;
}
