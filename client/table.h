#pragma once

#include "client/report.h"
#include "protocol/buffer.h"

/* How to read a table, as the user typed it. Any string may be NULL. */
struct table_options {
	const char *format, *separator, *skip;
	const char *path;     /* Its ending stands in for a missing format. */
	size_t given_columns; /* How many headings the user gave. With any, the file has no header. */
};

/* Where the option of that name goes, or NULL. */
const char **table_find_option(struct table_options *options, const char *name);
bool table_has_options(const struct table_options *options);

/* Adds the members `rows` and, from the header, `columns` to an open JSON object. */
bool table_read(struct buffer *out, const char *data, size_t bytes,
                const struct table_options *options, struct fault *fault);
