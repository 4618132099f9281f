#include <stdio.h>
#include <string.h>

#include "client/cli/cli.h"
#include "client/command/command.h"
#include "client/data/parser.h"

/* Asks the shell to complete a file's name itself. */
#define FILES ":files"
#define WORD_BYTES 512

/* Prints a candidate and its description, if it starts with what was typed. */
static void offer(const char *typed, const char *start, const char *end, const char *help) {
	char word[WORD_BYTES];
	snprintf(word, sizeof word, "%s%s", start, end);
	if (strncmp(word, typed, strlen(typed)) == 0) {
		printf("%s\t%s\n", word, help);
	}
}

static void offer_flags(const char *typed, const char *subcommand) {
	for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
		if (!*flag->subcommands || flag_belongs_to(flag, subcommand)) {
			offer(typed, flag->name, "", flag->help);
		}
	}
}

static void offer_subcommands(const char *typed, bool for_feed) {
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		if (for_feed ? command_fed_field(op) != FIELD_NONE : !tool_find(op->name)) {
			offer(typed, op->name, "", op->help);
		}
	}
	for (const struct tool *tool = tools; !for_feed && tool < tools + TOOL_COUNT; tool++) {
		offer(typed, tool->name, "", tool->help);
	}
}

static void offer_fields(const char *typed, const struct op *op) {
	for (enum field_id field = FIELD_NONE + 1; field < FIELD_COUNT; field++) {
		if (field != F_SEQ && command_field(op, fields[field].name) == field) {
			offer(typed, fields[field].name, "=", fields[field].help);
		}
	}
	if (op->payload) {
		offer(typed, "file", "=", "Reads the payload from a file, or - for standard input");
	}
	for (int i = 0; command_takes_format(op) && i < READ_OPTION_COUNT; i++) {
		offer(typed, read_option_list[i].name, "=", read_option_list[i].help);
	}
}

/* After KEY and a dot. */
static void offer_keyed_fields(const char *typed, const struct op *op) {
	const struct op *part = &ops[fields[command_keyed_field(op)].part];
	enum field_id list[OP_MAX_FIELDS];
	int key_length = (int)(strrchr(typed, '.') - typed);
	for (int i = 0, count = op_list_fields(part, list); i < count; i++) {
		char name[WORD_BYTES / 2];
		snprintf(name, sizeof name, "%.*s.%s", key_length, typed, fields[list[i]].name);
		offer(typed, name, "=", fields[list[i]].help);
	}
}

static void offer_values(const char *typed, const struct op *op) {
	char name[WORD_BYTES / 2], prefix[sizeof name + 1];
	snprintf(name, sizeof name, "%.*s", (int)(command_find_equals(typed) - typed), typed);
	snprintf(prefix, sizeof prefix, "%s=", name);
	const struct field *field = &fields[command_find_name(op, name, &(struct fault){0})];
	if (strcmp(name, "file") == 0) {
		puts(FILES);
	}
	for (const struct parser *parser = parsers;
	     command_takes_format(op) && strcmp(name, "format") == 0 && parser->name; parser++) {
		offer(typed, prefix, parser->name, name);
	}
	for (const char *const *word = field->type == TYPE_ROW ? NULL : field->keywords; word && *word;
	     word++) {
		offer(typed, prefix, *word, name);
	}
	if (field->name && (field->type == TYPE_BOOLEAN || field->flags & FIELD_OR_BOOLEAN)) {
		offer(typed, prefix, "true", name);
		offer(typed, prefix, "false", name);
	}
}

static void offer_arguments(const char *typed, const char *subcommand) {
	const struct tool *tool = tool_find(subcommand);
	struct error ignored;
	const struct op *op = tool == &tools[TOOL_EVENTS]    ? &ops[OP_SUBSCRIBE]
	                      : tool == &tools[TOOL_PREVIEW] ? &ops[OP_SCREENSHOT]
	                                                     : op_find(subcommand, &ignored);
	for (const struct starter *starter = starters; tool == &tools[TOOL_NEW] && starter->name;
	     starter++) {
		offer(typed, starter->name, "", starter->help);
	}
	if (op && strchr(typed, '=')) {
		offer_values(typed, op);
	} else if (tool && strstr(tool->arguments, "FILE")) {
		puts(FILES);
	} else if (op && strchr(typed, '.') && command_keyed_field(op)) {
		offer_keyed_fields(typed, op);
	} else if (op) {
		offer_fields(typed, op);
	}
}

static const struct flag *flag_with_value(const char *word) {
	for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
		if (flag->value && strcmp(flag->name, word) == 0) {
			return flag;
		}
	}
	return NULL;
}

enum status complete_print(char **arguments, int count) {
	const char *typed = arguments[count - 1], *words[2] = {"", ""};
	int word_count = 0;
	for (int i = 0; i < count - 1; i++) {
		const struct flag *flag = flag_with_value(arguments[i]);
		if (flag && ++i == count - 1) {
			fputs(flag == &flags[FLAG_SOCKET] ? FILES "\n" : "", stdout);
			return STATUS_DONE;
		}
		if (!flag && arguments[i][0] != '-' && word_count < 2) {
			words[word_count++] = arguments[i];
		}
	}
	bool feed = tool_find(words[0]) == &tools[TOOL_FEED];
	bool help = tool_find(words[0]) == &tools[TOOL_HELP];
	if (*typed == '-') {
		offer_flags(typed, words[0]);
	} else if (word_count == (feed || help)) {
		offer_subcommands(typed, feed);
	} else {
		offer_arguments(typed, words[feed]);
	}
	return STATUS_DONE;
}
