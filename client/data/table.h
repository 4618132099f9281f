#pragma once

#include <stdint.h>

#include "client/command/report.h"
#include "client/data/data.h"
#include "client/data/grid.h"
#include "protocol/limits.h"

/* Reads a file in any of the formats into rows of cells. */

/* How to read it, as the user typed it. Any string may be NULL. */
struct table_options {
	const char *format, *separator, *skip, *pick, *by;
};

/* What a widget makes of the rows. It decides what a header looks like, and a query's shape. */
enum table_use {
	USE_ROWS,   /* Any cells. */
	USE_STATES, /* A name and a value in each row. */
	USE_SERIES, /* A sample in each row, perhaps with its time. */
	USE_VALUE,  /* One cell. */
};

struct table_names {
	const char *items[LIMIT_CELLS];
	size_t count;
};

struct table_request {
	struct table_options options;
	const char *path; /* Its ending stands in for a missing format. May be NULL. */
	enum table_use use;
	/* The command's own `columns` or `series`. They pick the columns that have those headings. */
	struct table_names names;
	bool has_names; /* Even if they could not be read. */
};

#define NO_COLUMN SIZE_MAX

struct table {
	struct grid grid;
	enum header header; /* If present, it is the row before `first_row`. */
	size_t first_row;
	size_t columns[LIMIT_CELLS], width; /* The columns of the grid that were picked. */
	size_t time_column;                 /* In the grid, or NO_COLUMN. It is never picked. */
	bool has_keys;                      /* Its rows were JSON objects. */
	bool holds_numbers;                 /* The format says that its values are numbers. */
	char warning[200];
};

/* What format= takes. It ends with NULL. */
extern const char *const table_format_names[];

/* Where the option of that name goes, or NULL. */
const char **table_find_option(struct table_options *options, const char *name);
bool table_has_options(const struct table_options *options);

/* Whether the path's ending names a format. */
bool table_path_has_format(const char *path);

/* The table needs finishing even on a fault. */
bool table_read(struct table *table, const char *data, size_t bytes,
                const struct table_request *request, struct fault *fault);
void table_finish(struct table *table);

/* These count rows from the first under the header, and columns among those that were picked. */
size_t table_row_count(const struct table *table);
unsigned long table_line(const struct table *table, size_t row);
const char *table_cell(const struct table *table, size_t row, size_t column);
const char *table_time(const struct table *table, size_t row);
const char *table_heading(const struct table *table, size_t column); /* "" without a header. */
