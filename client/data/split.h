#pragma once

#include "client/data/table.h"

/* The reader of each format. Each adds rows to a grid, and says what it knows of the header. */

/* A place in the file's text, which has LF line ends. */
struct text_line {
	const char *at;
	unsigned long line;
};

/* CSV, and with a tab TSV, where a quote that is never closed is just a quote. */
bool split_separated(struct grid *grid, struct text_line text, char separator, struct fault *fault);

/* Refuses a text that seems to have another separator, and names the option for that one. */
bool split_check_separator(struct text_line text, char separator, struct fault *fault);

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
bool split_ruled(struct table *table, struct text_line text, struct fault *fault);

/* An array of objects, lists or single values, or several such rows one after another. */
bool split_json(struct table *table, struct text_line text, struct fault *fault);

/* A query's answer, shaped for `use`. `by` has the labels that name its series, or none. */
bool split_prometheus(struct table *table, struct text_line text, enum table_use use,
                      const struct table_names *by, struct fault *fault);
