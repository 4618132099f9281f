#include <string.h>

#include "client/cli/sender.h"
#include "client/command/input.h"
#include "client/command/script.h"
#include "client/data/payload.h"

static bool check_fits_batch(const struct command *command, struct fault *fault) {
	return !command->query ||
	       fault_usage(fault, "in a batch, %s answers in JSON: leave out \"%.40s\"",
	                   command->op->name, command->query);
}

static void add_line(struct sender *sender, struct script_line line, const char *name) {
	/* So that lines can be pasted from a script. */
	int first = line.count > 1 && strcmp(line.words[0], "scanout") == 0;
	struct source source = {name, line.number};
	struct command command;
	struct fault fault;
	bool parsed = command_parse(&command, line.words + first, line.count - first, &fault);
	command.link = sender->cli->flags[FLAG_PRINT] ? NULL : &sender->cli->link;
	if (!parsed || !check_fits_batch(&command, &fault) || !payload_attach(&command, &fault) ||
	    !command_close(&command, &fault)) {
		sender_refuse(sender, &fault, source);
	} else if (command.op != &ops[OP_QUIET]) {
		sender_add(sender, command.json.data, command.json.length, source);
	}
	if (*command.warning) {
		sender_warn(source, command.warning);
	}
	command_finish(&command);
}

static bool add_lines(struct sender *sender, const struct buffer *data, const char *name,
                      struct fault *fault) {
	struct script script;
	struct script_line line;
	bool valid = script_init(&script, data->data, data->length, fault);
	while (valid && (valid = script_next(&script, &line, fault)) && line.count) {
		add_line(sender, line, name);
	}
	script_finish(&script);
	return valid || fault_locate(fault, name);
}

enum status run_batch(struct cli *cli) {
	if (cli->word_count > 2) {
		return report(STATUS_USAGE, "batch takes one file; join several with cat");
	}
	struct sender sender;
	if (!sender_init(&sender, cli)) {
		return sender.status;
	}
	const char *path = cli->word_count == 2 ? cli->words[1] : "-";
	struct buffer data = {0};
	struct fault fault;
	sender_open_batch(&sender);
	if (!input_read_all(path, &data, &fault) ||
	    !add_lines(&sender, &data, input_name(path), &fault)) {
		sender_fail(&sender, &fault);
	}
	sender_close_batch(&sender);
	buffer_finish(&data);
	return sender_finish(&sender);
}
