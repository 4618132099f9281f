/* Copies a page of the manual from standard input, and fills in each line that is a @MARKER@. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/manual/manual.h"
#include "protocol/macros.h"

static const struct marker {
	const char *line;
	void (*print)(void);
} markers[] = {
	{"@MARKDOWN_OPS@\n", markdown_print_ops},
	{"@MARKDOWN_TOOLS@\n", markdown_print_tools},
	{"@OPS@\n", roff_print_ops},
	{"@OP_SUMMARY@\n", roff_print_op_summary},
	{"@TOOLS@\n", roff_print_tools},
	{"@OPTIONS@\n", roff_print_options},
	{"@TABLE_SETTINGS@\n", roff_print_table_settings},
	{"@PYTHON_OPS@\n", python_print_ops},
	{"@SCHEMA@\n", schema_print},
};

static void expand(const char *line) {
	for (size_t i = 0; i < ARRAY_LENGTH(markers); i++) {
		if (strcmp(line, markers[i].line) == 0) {
			markers[i].print();
			return;
		}
	}
	fputs(line, stdout);
}

int main(void) {
	char *line = NULL;
	for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
		expand(line);
	}
	free(line);
	return fflush(stdout) == 0 && !ferror(stdout) && !ferror(stdin) ? EXIT_SUCCESS : EXIT_FAILURE;
}
