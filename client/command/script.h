#pragma once

#include "client/command/report.h"
#include "protocol/buffer.h"

/*
 * Splits the lines of a batch into words, as a shell would, but expanding nothing. A backslash
 * escapes a line's end, and a quote, space, # or backslash; before anything else it is itself.
 */
struct script {
	struct buffer text, words;
	char *at;
	unsigned long line;
};

struct script_line {
	char **words; /* Good until the next line is read. */
	int count;
	unsigned long number;
};

/* The script needs finishing even on a fault. */
bool script_init(struct script *script, const char *data, size_t bytes, struct fault *fault);
void script_finish(struct script *script);

/* Reads the next line that has words. At the end of the text, its count is 0. */
bool script_next(struct script *script, struct script_line *line, struct fault *fault);
