#include <stdio.h>
#include <string.h>

#include "client/command/describe.h"
#include "client/command/usage.h"
#include "client/manual/manual.h"

static void print_cell(const char *text) {
	putchar(' ');
	for (; *text; text++) {
		printf("%s%c", strchr("|*[", *text) ? "\\" : "", *text);
	}
	fputs(" |", stdout);
}

static void print_row(const char *name, const char *takes, const char *initial, const char *help) {
	printf("| `%s` |", name);
	print_cell(takes);
	print_cell(initial);
	print_cell(help);
	putchar('\n');
}

static void print_table_head(void) {
	puts("\n| Field | Takes | Default | Meaning |\n|---|---|---|---|");
}

static void print_fields(const struct op *op, enum field_group group) {
	enum field_id list[OP_MAX_FIELDS];
	int count = describe_fields(op, group, list);
	if (count) {
		print_table_head();
	}
	for (int i = 0; i < count; i++) {
		print_row(fields[list[i]].name, describe_type(list[i]).text,
		          describe_default(op, list[i]).text, fields[list[i]].help);
	}
}

static void print_shared_groups(const struct op *op) {
	const char *before = " It also has the shared ";
	for (enum field_group group = GROUP_OWN + 1; group < GROUP_COUNT; group++) {
		enum field_id list[OP_MAX_FIELDS];
		if (describe_fields(op, group, list)) {
			printf("%s[%s](#%s-fields)", before, describe_group(group), describe_group(group));
			before = ", ";
		}
	}
	puts(*before == ',' ? " fields." : "");
}

static void print_op(const struct op *op) {
	printf("\n### %s\n\n%s.", op == &ops[PART_FACE] ? "mesh polygon" : op->name, op->help);
	if (op->payload) {
		printf(" `file=` supplies `%s`.", fields[op->payload].name);
	}
	print_shared_groups(op);
	if (op->example) {
		printf("\n    scanout %s\n", op->example);
	}
	print_fields(op, GROUP_OWN);
}

void markdown_print_ops(void) {
	puts("| Family | Ops |\n|---|---|");
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		if (describe_family(op)) {
			printf("| %s |", describe_family(op));
		}
		printf(" [%s](#%s)%s", op->name, op->name, describe_family(op + 1) ? " |\n" : "");
	}
	for (const struct op *op = ops; op < ops + OP_AND_PART_COUNT; op++) {
		if (describe_family(op)) {
			printf("\n## %s\n", describe_family(op));
		}
		print_op(op);
	}
	puts("\n## Shared fields");
	for (enum field_group group = GROUP_OWN + 1; group < GROUP_COUNT; group++) {
		printf("\n### %s fields\n", describe_group(group));
		print_fields(describe_group_op(group), group);
	}
}

void markdown_print_tools(void) {
	puts("| Subcommand | Does |\n|---|---|");
	for (const struct tool *tool = tools; tool < tools + TOOL_COUNT; tool++) {
		printf("| `%s %s` | %s |\n", tool->name, tool->arguments, tool->help);
	}
	puts("\n| Option | With | Does |\n|---|---|---|");
	for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
		printf("| `%s%s%s` | %s | %s |\n", flag->name, flag->value ? " " : "",
		       flag->value ? flag->value : "",
		       *flag->subcommands ? flag_subcommands(flag).text : "any", flag->help);
	}
	puts("\nWidgets, `text` and `qr` take these with `file=`. They are not sent to the daemon.");
	print_table_head();
	for (int i = 0; i < READ_OPTION_COUNT; i++) {
		print_row(read_option_list[i].name, read_option_list[i].takes, "",
		          read_option_list[i].help);
	}
}
