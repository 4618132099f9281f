#pragma once

#include "client/runner/grafana/panel.h"
#include "protocol/limits.h"

/*
 * A table's from= expression, as it is built. The labels that a server will give are not known
 * here, but the columns of numbers are, and they are followed through each transformation so that
 * each gets its format by name.
 */
struct table {
	struct panel *panel;
	struct column {
		const char *name;
		const char *origin; /* Its name before it was renamed, which overrides may still use. */
		const char *ref_id; /* NULL for a label. */
	} columns[LIMIT_CELLS];
	size_t column_count;
	bool
		is_several; /* The data is a list of tables, one for each query, that are not joined yet. */
};

struct column *table_find_column(struct table *table, const char *name);

/* NULL if the table has too many. */
struct column *table_add_column(struct table *table, const char *name, const char *ref_id);

/* Adds a stage for one table, which applies to each if there are several. */
void table_pipe(struct table *table, const char *stage);

/* Adds a stage that makes one table of several. */
void table_join(struct table *table, const char *stage);

/* Joins the tables by the labels that they share, if there are several. */
void table_merge(struct table *table);

void table_sort(struct table *table, const char *column, bool is_descending);

/* Adds the stages for one of Grafana's transformations, or refuses the panel. */
void table_transform(struct table *table, const char *id, const cJSON *options);

/* The heading that Grafana gives a column of such figures. */
const char *calculation_heading(const char *calculation);
