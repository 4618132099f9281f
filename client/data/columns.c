#include "client/data/columns.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "protocol/quantity.h"
#include "protocol/words.h"

/* Later than September 2001, so not a measurement that happens to be headed "time". */
#define LEAST_EPOCH 1e9

static bool is_column_number(const char *name) {
	return *name && !name[strspn(name, "0123456789")];
}

enum header columns_expect_header(const struct table_request *request,
                                  const struct table_names *picks) {
	for (size_t i = 0; i < picks->count; i++) {
		if (!is_column_number(picks->items[i])) {
			return HEADER_PRESENT;
		}
	}
	return request->use != USE_ROWS ? HEADER_UNKNOWN
	       : request->has_names     ? HEADER_ABSENT
	                                : HEADER_PRESENT;
}

static bool is_any_of(const char *text, const char *const *words) {
	while (*words && !words_equal(text, *words)) {
		words++;
	}
	return *words;
}

static bool is_time(const char *text) {
	double epoch;
	return quantity_parse_time(text, &epoch);
}

static bool is_word(const char *text) {
	struct quantity quantity;
	return quantity_parse(text, &quantity) == QUANTITY_WORD && !is_time(text);
}

static bool has_unit(const char *text) {
	struct quantity quantity;
	return quantity_parse(text, &quantity) == QUANTITY_NUMBER && *quantity.unit;
}

/* "" past the last row. */
static const char *cell_at(const struct grid *grid, size_t row, size_t column) {
	return row < grid_row_count(grid) ? grid_cell(grid, row, column) : "";
}

/* Headings over numbers are words, or are like "1m" and "5m" where the numbers are bare. */
static bool is_header_of_numbers(const struct grid *grid, size_t row) {
	bool all_units = row + 1 < grid_row_count(grid);
	for (size_t column = 0; column < grid_row(grid, row)->cell_count; column++) {
		const char *cell = grid_cell(grid, row, column);
		if (is_word(cell)) {
			return true;
		}
		all_units &= has_unit(cell) && !has_unit(cell_at(grid, row + 1, column));
	}
	return all_units;
}

static const char *const name_headings[] = {"name", "host", "hostname", "service",
                                            "unit", "id",   NULL};
static const char *const state_headings[] = {"value", "state", "status", "health", "result", NULL};

static bool are_swapped_headings(const char *first, const char *second) {
	return is_any_of(first, state_headings) && is_any_of(second, name_headings);
}

static bool are_state_headings(const char *name, const char *value) {
	return is_any_of(name, name_headings) || is_any_of(value, state_headings) ||
	       are_swapped_headings(name, value);
}

/* A row that is wrongly taken for a header is a host that nobody sees, so this takes evidence. */
static bool is_header_of_states(const struct grid *grid, size_t row, size_t name, size_t value) {
	if (are_state_headings(grid_cell(grid, row, name), grid_cell(grid, row, value))) {
		return true;
	}
	size_t numbers = 0;
	for (size_t below = row + 1; below < grid_row_count(grid); below++) {
		numbers += !is_word(grid_cell(grid, below, value));
	}
	return numbers > 1 && row + 1 + numbers == grid_row_count(grid) &&
	       is_word(grid_cell(grid, row, value));
}

static size_t number_to_column(const char *number) {
	return strtoul(number, NULL, 10) - 1;
}

static bool is_header(const struct grid *grid, size_t row, enum table_use use,
                      const struct table_names *picks) {
	if (use == USE_STATES) {
		bool picked = picks->count == 2;
		return is_header_of_states(grid, row, picked ? number_to_column(picks->items[0]) : 0,
		                           picked ? number_to_column(picks->items[1]) : 1);
	}
	return is_header_of_numbers(grid, row) && (use != USE_VALUE || row + 1 < grid_row_count(grid));
}

/* Titles are the rows of one cell that stand above a wider one. */
static size_t count_titles(const struct grid *grid) {
	for (size_t row = 0; row < grid_row_count(grid); row++) {
		if (grid_row(grid, row)->cell_count > 1) {
			return row;
		}
	}
	return 0;
}

static void find_header(struct table *table, const struct table_request *request,
                        const struct table_names *picks) {
	size_t titles = 0;
	if (table->header == HEADER_UNKNOWN) {
		titles = request->options.skip ? 0 : count_titles(&table->grid);
		table->header = columns_expect_header(request, picks);
	}
	if (table->header == HEADER_UNKNOWN && is_header(&table->grid, titles, request->use, picks)) {
		table->header = HEADER_PRESENT;
	}
	bool is_present = table->header == HEADER_PRESENT;
	table->header = is_present ? HEADER_PRESENT : HEADER_ABSENT;
	table->first_row = is_present ? titles + 1 : 0;
}

static const char *heading_at(const struct table *table, size_t column) {
	return table->first_row ? grid_cell(&table->grid, table->first_row - 1, column) : "";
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

static size_t find_time_column(const struct table *table, size_t width) {
	static const char *const headings[] = {"time", "timestamp", "date", "datetime", NULL};
	for (size_t column = 0; column < width; column++) {
		const char *cell = cell_at(&table->grid, table->first_row, column);
		if (is_time(cell) || (is_any_of(heading_at(table, column), headings) &&
		                      (column == 0 || strtod(cell, NULL) >= LEAST_EPOCH))) {
			return column;
		}
	}
	return NO_COLUMN;
}

/* Letter case counts only where two headings differ in nothing else. */
static size_t find_heading(const struct table *table, size_t width, const char *name) {
	size_t found = NO_COLUMN;
	for (size_t column = 0; column < width; column++) {
		if (strcmp(heading_at(table, column), name) == 0) {
			return column;
		}
		found = strcasecmp(heading_at(table, column), name) == 0 ? MIN(found, column) : found;
	}
	return found;
}

static bool refuse_pick(const struct table *table, size_t width, const char *name,
                        struct fault *fault) {
	char headings[300] = "";
	for (size_t column = 0, used = 0; column < width; column++, used = strlen(headings)) {
		snprintf(headings + used, sizeof headings - used, "%s%s", column ? ", " : "",
		         heading_at(table, column));
	}
	if (!table->first_row) {
		return fault_at(fault, 0, "pick= names \"%.40s\", but it has only columns 1 to %zu", name,
		                width);
	}
	return fault_at(fault, 0, "pick= names \"%.40s\", but its columns are: %s", name, headings);
}

static bool pick_columns(struct table *table, size_t width, const struct table_names *picks,
                         struct fault *fault) {
	for (size_t i = 0; i < picks->count; i++) {
		const char *name = picks->items[i];
		size_t column = find_heading(table, width, name);
		if (column == NO_COLUMN && is_column_number(name) && number_to_column(name) < width) {
			column = number_to_column(name);
		}
		/* An empty list of JSON has no headings to look in. */
		if (column == NO_COLUMN && width) {
			return refuse_pick(table, width, name, fault);
		}
		if (column != table->time_column || column == NO_COLUMN) {
			table->columns[table->width++] = column;
		}
	}
	return true;
}

/*
 * The command's own names rename the columns in order, unless that would put one of the file's
 * headings over another column's values. Then each name takes the column that has it.
 */
static void match_names(struct table *table, size_t width, const struct table_names *names) {
	size_t columns[LIMIT_CELLS];
	const char *unmatched = NULL;
	bool is_in_order = true, any_matches = false;
	for (size_t i = 0; i < names->count; i++) {
		columns[i] = find_heading(table, width, names->items[i]);
		unmatched = columns[i] == NO_COLUMN ? names->items[i] : unmatched;
		any_matches |= columns[i] != NO_COLUMN;
		is_in_order &=
			columns[i] == NO_COLUMN || (i < table->width && columns[i] == table->columns[i]);
	}
	if (!any_matches || (is_in_order && names->count == table->width)) {
		return;
	}
	table->width = names->count;
	memcpy(table->columns, columns, names->count * sizeof *columns);
	if (unmatched) {
		snprintf(table->warning, sizeof table->warning,
		         "the data has no \"%.60s\", so that is empty", unmatched);
	}
}

/* One JSON object, such as {"web":"up","db":"down"}, has the names as its headings. */
static bool has_names_across(const struct table *table, size_t width) {
	return table->has_keys && table_row_count(table) == 1 &&
	       (width != 2 || !are_state_headings(heading_at(table, 0), heading_at(table, 1)));
}

static void transpose(struct table *table, size_t width) {
	struct grid states = {0};
	for (size_t column = 0; column < width; column++) {
		grid_add_cell(&states, heading_at(table, column));
		grid_add_cell(&states, grid_cell(&table->grid, table->first_row, column));
		grid_end_row(&states, table_line(table, 0));
	}
	grid_finish(&table->grid);
	*table = (struct table){states, HEADER_ABSENT, .columns = {0, 1}, .width = 2,
	                        .time_column = NO_COLUMN};
}

bool columns_choose(struct table *table, const struct table_request *request,
                    const struct table_names *picks, struct fault *fault) {
	find_header(table, request, picks);
	const struct grid_row *widest = find_widest(table);
	size_t width = widest->cell_count;
	/* A lone column of times is itself the value, as for a stat that shows how long ago. */
	bool has_times =
		request->use == USE_SERIES || (request->use == USE_VALUE && width > 1 && !picks->count);
	table->time_column = has_times ? find_time_column(table, width) : NO_COLUMN;
	if (picks->count) {
		return pick_columns(table, width, picks, fault);
	}
	if (request->use == USE_STATES && has_names_across(table, width)) {
		transpose(table, width);
		return !grid_failed(&table->grid) || fault_no_memory(fault);
	}
	for (size_t column = 0; column < width; column++) {
		if (table->width == LIMIT_CELLS) {
			return fault_at(fault, widest->line,
			                "%zu cells are past the limit of %d in a row: choose some with pick=",
			                width, LIMIT_CELLS);
		}
		if (column != table->time_column) {
			table->columns[table->width++] = column;
		}
	}
	if (request->use == USE_STATES && width == 2 &&
	    are_swapped_headings(heading_at(table, 0), heading_at(table, 1))) {
		table->columns[0] = 1;
		table->columns[1] = 0;
	}
	if (table->first_row) {
		match_names(table, width, &request->names);
	}
	return true;
}
