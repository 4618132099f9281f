#include "client/data/table/columns.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/data/table/header.h"
#include "client/data/table/series_columns.h"
#include "protocol/quantity.h"

bool column_list_has(const struct column_list *list, size_t column) {
	for (size_t i = 0; i < list->count; i++) {
		if (list->items[i] == column) {
			return true;
		}
	}
	return false;
}

bool column_is_words(const struct table *table, size_t column) {
	bool any = false;
	for (size_t row = 0; row < table_row_count(table); row++) {
		const char *cell = table_cell(table, row, column);
		if (cell_is_word(cell)) {
			any = true;
		} else if (!quantity_is_missing(cell)) {
			return false;
		}
	}
	return any;
}

/* The widest row, from the header on. */
static const struct grid_row *find_widest(const struct table *table) {
	static const struct grid_row none;
	const struct grid_row *widest = &none;
	for (size_t row = table->first_row - (table->first_row > 0); row < grid_row_count(&table->grid);
	     row++) {
		if (grid_row(&table->grid, row)->cell_count > widest->cell_count) {
			widest = grid_row(&table->grid, row);
		}
	}
	return widest;
}

static bool refuse_name(const struct table *table, const char *option, const char *name,
                        struct fault *fault) {
	char headings[300] = "";
	for (size_t column = 0, used = 0; column < table->grid_width;
	     column++, used = strlen(headings)) {
		snprintf(headings + used, sizeof headings - used, "%s%s", column ? ", " : "",
		         table_heading(table, column));
	}
	if (table->first_row) {
		fault_at(fault, 0, "%s= names \"%.40s\", but its columns are: %s", option, name, headings);
	} else {
		fault_at(fault, 0, "%s= names \"%.40s\", but it has only columns 1 to %zu", option, name,
		         table->grid_width);
	}
	return fault_brief(fault, "no such column");
}

/* Finds the columns that pick= or by= names: by heading, or else by number from 1. */
static bool find_named(const struct table *table, const char *option, const struct names *names,
                       struct column_list *list, struct fault *fault) {
	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->items[i];
		size_t column = table_find_heading(table, name), number = strtoul(name, NULL, 10);
		if (column == NO_COLUMN && name_is_number(name) && number - 1 < table->grid_width) {
			column = number - 1;
		}
		/* An empty list of JSON has no headings to look in. */
		if (column == NO_COLUMN && table->grid_width) {
			return refuse_name(table, option, name, fault);
		}
		column_list_add(list, column);
	}
	return true;
}

/*
 * The command's own names rename the columns in order, unless that would put one of the file's
 * headings over another column's values. Then each name takes the column that has it.
 */
static void match_names(struct table *table, const struct table_request *request) {
	const struct names *names = &request->names;
	struct column_list matches = {0};
	const char *unmatched = NULL;
	bool is_in_order = true, any_matches = false;
	for (size_t i = 0; i < names->count; i++) {
		size_t column = table_find_heading(table, names->items[i]);
		column_list_add(&matches, column);
		unmatched = column == NO_COLUMN ? names->items[i] : unmatched;
		any_matches |= column != NO_COLUMN;
		is_in_order &=
			column == NO_COLUMN || (i < table->picked.count && column == table->picked.items[i]);
	}
	/* A record's fields are optional, so one that is missing is no cause for a warning. */
	bool is_record = request->shape == SHAPE_RECORDS;
	if (!any_matches || (is_in_order && names->count == table->picked.count && !is_record)) {
		return;
	}
	/* A record is nothing without its first field, so the first column that is left over gives it.
	 */
	for (size_t column = 0;
	     is_record && matches.items[0] == NO_COLUMN && column < table->grid_width; column++) {
		matches.items[0] = column_list_has(&matches, column) ? NO_COLUMN : column;
	}
	table->picked = matches;
	if (unmatched && !is_record) {
		snprintf(table->warning, sizeof table->warning,
		         "the data has no \"%.60s\", so that is empty", unmatched);
	}
}

/* One JSON object, such as {"web":"up","db":"down"}, has the names as its headings. */
static bool has_names_across(const struct table *table) {
	return table->has_keys && table_row_count(table) == 1 &&
	       (table->grid_width != 2 ||
	        (table->is_one_object &&
	         !header_is_of_pairs(table_heading(table, 0), table_heading(table, 1))));
}

static bool transpose(struct table *table, struct fault *fault) {
	struct grid pairs = {0};
	for (size_t column = 0; column < table->grid_width; column++) {
		const char *cell = table_cell(table, 0, column);
		grid_add_cell(&pairs, table_heading(table, column));
		if (grid_is_number(&table->grid, table->first_row, column)) {
			grid_add_number(&pairs, strtod(cell, NULL));
		} else {
			grid_add_cell(&pairs, cell);
		}
		grid_end_row(&pairs, table_line(table, 0));
	}
	grid_finish(&table->grid);
	*table = (struct table){pairs, HEADER_ABSENT, .grid_width = 2, .picked = {{0, 1}, 2},
	                        .time_column = NO_COLUMN};
	return !grid_failed(&table->grid) || fault_no_memory(fault);
}

static bool pick_all(struct table *table, const struct table_request *request,
                     struct fault *fault) {
	size_t most =
		request->shape == SHAPE_ROWS || request->shape == SHAPE_LINES ? LIMIT_CELLS : NAMES_MOST;
	if (table->grid_width > most) {
		fault_at(fault, find_widest(table)->line,
		         "%zu cells are past the limit of %zu in a row: choose some with pick=",
		         table->grid_width, most);
		return fault_brief(fault, "too many columns");
	}
	for (size_t column = 0; column < table->grid_width; column++) {
		column_list_add(&table->picked, column);
	}
	if (request->shape == SHAPE_PAIRS && table->grid_width == 2 &&
	    header_has_state_first(table_heading(table, 0), table_heading(table, 1))) {
		table->picked = (struct column_list){{1, 0}, 2};
	}
	return true;
}

/* Whether a column of times is set apart. Alone or picked, it is itself a stat's value. */
static bool has_samples(const struct table *table, const struct table_request *request) {
	return request->shape == SHAPE_SERIES || request->by.count ||
	       (request->shape == SHAPE_VALUE && table->grid_width > 1 && !request->picks.count);
}

bool columns_choose(struct table *table, const struct table_request *request, struct fault *fault) {
	header_find(table, request);
	table->grid_width = find_widest(table)->cell_count;
	bool is_picked = request->picks.count;
	if (request->shape == SHAPE_PAIRS && !is_picked && !request->by.count &&
	    has_names_across(table)) {
		return transpose(table, fault);
	}
	if (!(is_picked ? find_named(table, "pick", &request->picks, &table->picked, fault)
	                : pick_all(table, request, fault)) ||
	    !find_named(table, "by", &request->by, &table->keys, fault)) {
		return false;
	}
	if (has_samples(table, request)) {
		series_columns_choose(table, request);
	}
	if (!is_picked && !table->keys.count && table->first_row) {
		match_names(table, request);
	}
	return true;
}
