#include <stdio.h>
#include <string.h>

#include "client/command/describe.h"
#include "client/command/usage.h"
#include "client/manual/manual.h"
#include "protocol/utf8.h"

/* Escaped so that an example can be copied from the page and run. */
static void print_text(const char *text) {
	for (size_t size; *text; text += MAX(size, 1)) {
		uint32_t codepoint = '?';
		size = utf8_decode(text, strlen(text), &codepoint);
		if (codepoint == '-' || codepoint == '\'' || codepoint == '\\') {
			fputs(codepoint == '-' ? "\\-" : codepoint == '\'' ? "\\(aq" : "\\e", stdout);
		} else {
			printf(codepoint < 0x80 ? "%c" : "\\[u%04X]", codepoint);
		}
	}
}

/* Opens an entry of a list. The caller ends its heading's line. */
static void open_entry(const char *name, const char *rest) {
	fputs(".TP\n\\fB", stdout);
	print_text(name);
	fputs(rest ? "\\fR " : "\\fR", stdout);
	print_text(rest ? rest : "");
}

static void print_sentence(const char *text) {
	fputs("\\&", stdout);
	print_text(text);
	puts(".");
}

static void print_entry(const char *name, const char *rest, const char *help) {
	open_entry(name, rest);
	putchar('\n');
	print_sentence(help);
}

static void print_fields(const struct op *op, enum field_group group) {
	enum field_id list[OP_MAX_FIELDS];
	int count = describe_fields(op, group, list);
	for (int i = 0; i < count; i++) {
		print_entry(fields[list[i]].name, describe_field(op, list[i]).text, fields[list[i]].help);
	}
}

static void print_example(const char *example) {
	fputs(".br\n.EX\nscanout ", stdout);
	print_text(example);
	puts("\n.EE");
}

static void print_op(const struct op *op) {
	printf(".SS %s\n", op->name);
	print_sentence(op->help);
	const char *before = "It also has the shared ";
	for (enum field_group group = GROUP_OWN + 1; group < GROUP_COUNT; group++) {
		enum field_id list[OP_MAX_FIELDS];
		if (describe_fields(op, group, list)) {
			printf("%s%s", before, describe_group(group));
			before = ", ";
		}
	}
	fputs(*before == ',' ? " fields.\n" : "", stdout);
	print_fields(op, GROUP_OWN);
}

void roff_print_ops(void) {
	for (const struct op *op = ops; op < ops + OP_AND_PART_COUNT; op++) {
		if (describe_family(op)) {
			printf(".SH \"%s\"\n", describe_family(op));
		}
		print_op(op);
	}
	puts(".SH \"Shared fields\"");
	for (enum field_group group = GROUP_OWN + 1; group < GROUP_COUNT; group++) {
		printf(".SS \"%s fields\"\n", describe_group(group));
		print_fields(describe_group_op(group), group);
	}
}

void roff_print_op_summary(void) {
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		if (describe_family(op)) {
			printf(".SS \"%s\"\n", describe_family(op));
		}
		print_entry(op->name, NULL, op->help);
		print_example(op->example);
	}
}

void roff_print_tools(void) {
	for (const struct tool *tool = tools; tool < tools + TOOL_COUNT; tool++) {
		print_entry(tool->name, tool->arguments, tool->help);
	}
}

void roff_print_options(void) {
	for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
		print_entry(flag->name, flag->value, flag->help);
		if (*flag->subcommands) {
			printf("For\n.B %s\nalone.\n", flag_subcommands(flag).text);
		}
	}
}

void roff_print_table_settings(void) {
	for (int i = 0; i < READ_OPTION_COUNT; i++) {
		print_entry(read_option_list[i].name, read_option_list[i].takes, read_option_list[i].help);
	}
}
