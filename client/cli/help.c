#include <stdio.h>
#include <string.h>

#include "client/cli/cli.h"
#include "client/command/command.h"
#include "client/command/describe.h"
#include "protocol/words.h"

static void print_flags(const char *subcommand) {
	for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
		if (*subcommand ? flag_belongs_to(flag, subcommand) : !*flag->subcommands) {
			printf("  %s %-*s %s\n", flag->name, 17 - (int)strlen(flag->name),
			       flag->value ? flag->value : "", flag->help);
		}
	}
}

static void print_overview(void) {
	puts("Usage: scanout [OPTION...] OP [ID [NUMBER]] [FIELD=VALUE...]\n"
	     "Draws on the display that scanoutd owns.\n"
	     "\n"
	     "  scanout circle x=50% y=50% r=120 feather=60 color=orange\n"
	     "  scanout gauge cpu 42 label=CPU unit=%\n"
	     "\n"
	     "With an ID, a drawing stays as an object that can be changed. FIELD:=JSON passes\n"
	     "JSON, and file=PATH (or -) an image, a text, a table or a mesh.");
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		if (describe_family(op)) {
			printf("\n%s:\n", describe_family(op));
		}
		if (!tool_find(op->name)) {
			printf("  %-11s %s\n", op->name, op->help);
		}
	}
	puts("\nTools:");
	for (const struct tool *tool = tools; tool < tools + TOOL_COUNT; tool++) {
		printf("  %-11s %s\n", tool->name, tool->help);
	}
	puts("\nOptions:");
	print_flags("");
	puts("\nExit status: 0 done, 1 refused, 2 wrong usage, 3 no daemon.\n"
	     "scanout help OP shows an op's fields, and man scanout has the rest.");
}

static void print_field(const struct op *op, enum field_id field) {
	printf("  %-11s %s %s\n", fields[field].name, fields[field].help,
	       describe_field(op, field).text);
}

static void print_keyed_fields(const struct op *op) {
	enum field_id keyed = op == &ops[OP_SET] ? FIELD_NONE : command_keyed_field(op),
				  list[OP_MAX_FIELDS];
	if (!keyed) {
		return;
	}
	const struct op *part = &ops[fields[keyed].part];
	printf("\nKEY.FIELD=VALUE sets these in %s. KEY is a name, a number or a /pattern/:\n",
	       fields[keyed].name);
	for (int i = 0, count = op_list_fields(part, list); i < count; i++) {
		print_field(part, list[i]);
	}
}

static void print_fields(const struct op *op) {
	for (enum field_group group = 0; group < GROUP_COUNT; group++) {
		enum field_id list[OP_MAX_FIELDS];
		int count = describe_fields(op, group, list);
		if (count) {
			printf("\nIts %s fields:\n", describe_group(group));
		}
		for (int i = 0; i < count; i++) {
			print_field(op, list[i]);
		}
	}
	print_keyed_fields(op);
	if (op->payload) {
		printf("\nfile=PATH, or file=- for standard input, supplies %s.\n",
		       fields[op->payload].name);
	}
	for (int i = 0; command_takes_format(op) && i < READ_OPTION_COUNT; i++) {
		printf("  %-11s %s [%s]\n", read_option_list[i].name, read_option_list[i].help,
		       read_option_list[i].takes);
	}
}

static void print_op_usage(const struct op *op) {
	struct error ignored;
	printf("Usage: scanout %s", op->name);
	if (op_has_field(op, F_ID)) {
		fputs(op_requires(op, F_ID) ? " ID" : " [ID]", stdout);
	}
	if (op_find_field(op, "value", &ignored)) {
		fputs(" [NUMBER]", stdout);
	}
	enum field_id list[OP_MAX_FIELDS];
	printf("%s%s\n%s.\n", op->flags & OP_IS_QUERY ? " [RESULT]" : "",
	       op_list_fields(op, list) ? " [FIELD=VALUE...]" : "", op->help);
}

static enum status refuse_name(const char *name) {
	struct suggestion suggestion = {.typed = name};
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		suggestion_offer(&suggestion, op->name);
	}
	for (const struct tool *tool = tools; tool < tools + TOOL_COUNT; tool++) {
		suggestion_offer(&suggestion, tool->name);
	}
	return report(STATUS_USAGE, "unknown op \"%.40s\"%s", name,
	              suggestion_text(&suggestion, "; scanout help lists them"));
}

enum status help_print(const char *name) {
	if (!name) {
		print_overview();
		return STATUS_DONE;
	}
	struct error ignored;
	const struct tool *tool = tool_find(name);
	const struct op *op = op_find(name, &ignored);
	if (tool) {
		printf("Usage: scanout %s %s\n%s.\n", tool->name, tool->arguments, tool->help);
	} else if (op) {
		print_op_usage(op);
	} else {
		return refuse_name(name);
	}
	print_flags(tool ? tool->name : op->name);
	printf("\nExample:\n  scanout %s\n", tool ? tool->example : op->example);
	if (op || tool == &tools[TOOL_EVENTS]) {
		print_fields(op ? op : &ops[OP_SUBSCRIBE]);
	}
	return STATUS_DONE;
}

enum status run_help(struct cli *cli) {
	return help_print(cli->word_count > 1 ? cli->words[1] : NULL);
}
