#pragma once

#include "client/command/input.h"
#include "client/data/data.h"
#include "client/data/grid.h"
#include "protocol/limits.h"

/* The ways to cut a text into rows of cells. Each adds them to a grid. */

/* CSV, and with a tab TSV, where a quote that is never closed is just a quote. */
bool split_separated(struct grid *grid, struct text_line text, char separator, struct fault *fault);

/* Refuses a text that seems to have another separator, and names the option for that one. */
bool split_check_separator(struct text_line text, char separator, struct fault *fault);

/* The same, but where only one other separator fits, `separator` becomes that. */
bool split_find_separator(struct text_line text, char *separator, struct fault *fault);

struct words_layout {
	bool has_header;
	bool may_have_title; /* Nobody has said which line the table starts on. */
	size_t columns;      /* How many there are, if it has no header. */
};

/* Columns that are lined up or separated by white space, as commands print them. */
bool split_words(struct grid *grid, struct text_line text, struct words_layout layout,
                 struct fault *fault);

/* Whether the text is a table with bars between its cells and a rule across it. */
bool split_is_ruled(struct text_line text);

/* Sets `has_header` if a rule marks the first row as one. */
bool split_ruled(struct grid *grid, struct text_line text, bool *has_header, struct fault *fault);
