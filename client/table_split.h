#pragma once

#include "client/grid.h"
#include "client/report.h"

/* Text that is to be split into a grid, whose first row will be the header if there is one. */
struct table_text {
	const char *at;
	unsigned long line;
	bool has_header;
	bool may_have_title; /* Nobody has said which line the table starts on. */
};

/* CSV, and with a tab TSV, where a quote that is never closed is just a quote. */
bool table_split_separated(struct grid *grid, struct table_text text, char separator,
                           struct fault *fault);

/* Columns parted by white space, as ps and df print them. The last takes the rest of its line.
 * `columns` is how many there are when the text has no header. */
bool table_split_words(struct grid *grid, struct table_text text, size_t columns,
                       struct fault *fault);
