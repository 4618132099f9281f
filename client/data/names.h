#pragma once

#include "client/command/report.h"
#include "protocol/buffer.h"
#include "protocol/limits.h"

/* Enough for a table's columns, or for a chart's series and their times. */
#define NAMES_MOST (LIMIT_CELLS + LIMIT_SERIES)

/* The items of pick= or by=, or a command's own headings. All zeros is an empty list. */
struct names {
	const char *items[NAMES_MOST];
	size_t count;
	struct buffer storage;
};

/* Splits a list, which may be NULL, at its commas. The names need finishing even on a fault. */
bool names_parse(struct names *names, const char *list, struct fault *fault);
void names_finish(struct names *names);

/* Whether the name is all digits, as a column's number is. */
bool name_is_number(const char *name);

/* Whether any of them can only be a heading or a path. */
bool names_have_heading(const struct names *names);

/* Whether the text is one of the words, in any letter case. The list ends with NULL. */
bool name_is_any_of(const char *text, const char *const *words);
