#pragma once

#include <stdint.h>

#include "client/data/data.h"
#include "client/data/grid.h"
#include "client/data/names.h"
#include "client/data/shape.h"

/* Data seen as rows of cells, with the columns that a command wants of it. */

struct table_request {
	enum shape shape; /* It decides what a header looks like, and whether times are set apart. */
	struct names picks, by;
	/* The command's own `columns` or `series`. They pick the columns that have those headings. */
	struct names names;
	bool has_names;   /* Even if they could not be read. */
	bool knows_start; /* skip= has said where the table starts, so it has no title. */
	bool takes_words; /* A sample may be a state, such as "up". */
};

#define NO_COLUMN SIZE_MAX

/* Places in the grid. */
struct column_list {
	size_t items[NAMES_MOST], count;
};

struct table {
	struct grid grid;
	enum header header; /* If present, it is the row before `first_row`. */
	size_t first_row, grid_width;
	struct column_list picked;
	struct column_list keys; /* Their cells name the series that a row belongs to. Never picked. */
	size_t time_column;      /* Or NO_COLUMN. It is never picked. */
	bool has_keys;           /* Its rows were objects. */
	bool is_one_object;
	char warning[200];
};

/* May shorten the request's picks. The table needs finishing even on a fault. */
bool table_init(struct table *table, const cJSON *data, struct table_request *request,
                struct fault *fault);
void table_finish(struct table *table);

/* These count rows from the first under the header. `column` is a place in the grid. */
size_t table_row_count(const struct table *table);
unsigned long table_line(const struct table *table, size_t row);
const char *table_cell(const struct table *table, size_t row, size_t column); /* "" past the end. */

/* Appends a row's cells in those columns, with the separator between those that are not empty. */
void table_join_cells(struct buffer *out, const struct table *table, size_t row,
                      const struct column_list *columns, const char *separator);
const char *table_heading(const struct table *table, size_t column); /* "" without a header. */

/* A string, or a number where the data had one with no digits of its own. NULL without memory. */
cJSON *table_cell_json(const struct table *table, size_t row, size_t column);

/* NO_COLUMN if there is none. Letter case counts only where two headings differ in nothing else. */
size_t table_find_heading(const struct table *table, const char *name);
