#include "client/data/table/header.h"

#include <stdlib.h>

#include "client/data/times.h"
#include "protocol/quantity.h"

enum header header_expect(const struct table_request *request) {
	if (names_have_heading(&request->picks) || names_have_heading(&request->by)) {
		return HEADER_PRESENT;
	}
	bool takes_any_cells = request->shape == SHAPE_ROWS || request->shape == SHAPE_LINES;
	return !takes_any_cells ? HEADER_UNKNOWN : request->has_names ? HEADER_ABSENT : HEADER_PRESENT;
}

bool cell_is_word(const char *text) {
	struct quantity quantity;
	return quantity_parse(text, &quantity) == QUANTITY_WORD && !time_is_written(text);
}

static bool has_unit(const char *text) {
	struct quantity quantity;
	return quantity_parse(text, &quantity) == QUANTITY_NUMBER && *quantity.unit;
}

/*
 * Headings over numbers are words, or are like "1m" and "5m" where the numbers are bare. A word
 * over a word proves nothing beside a number, since "Mon,5" may stand over "Tue,7".
 */
static bool is_header_of_numbers(const struct grid *grid, size_t row) {
	bool has_next = row + 1 < grid_row_count(grid), all_units = has_next, all_words = true;
	for (size_t column = 0; column < grid_row(grid, row)->cell_count; column++) {
		const char *cell = grid_cell(grid, row, column);
		const char *below = has_next ? grid_cell(grid, row + 1, column) : cell;
		if (cell_is_word(cell) && !cell_is_word(below)) {
			return true;
		}
		all_words &= cell_is_word(cell) || (!*cell && !column);
		all_units &= has_unit(cell) && !has_unit(below);
	}
	return all_words || all_units;
}

static const char *const name_headings[] = {"name", "host", "hostname", "service",
                                            "unit", "id",   NULL};
static const char *const state_headings[] = {"value", "state", "status", "health", "result", NULL};

bool header_has_state_first(const char *first, const char *second) {
	return name_is_any_of(first, state_headings) && name_is_any_of(second, name_headings);
}

bool header_is_of_pairs(const char *first, const char *second) {
	return name_is_any_of(first, name_headings) || name_is_any_of(second, state_headings) ||
	       header_has_state_first(first, second);
}

/* A row that is wrongly taken for a header is a host that nobody sees, so this takes evidence. */
static bool is_header_of_pairs(const struct grid *grid, size_t row, size_t name, size_t value) {
	if (header_is_of_pairs(grid_cell(grid, row, name), grid_cell(grid, row, value))) {
		return true;
	}
	size_t numbers = 0;
	for (size_t below = row + 1; below < grid_row_count(grid); below++) {
		numbers += !cell_is_word(grid_cell(grid, below, value));
	}
	return numbers > 1 && row + 1 + numbers == grid_row_count(grid) &&
	       cell_is_word(grid_cell(grid, row, value));
}

static bool has_any_name(const struct grid *grid, size_t row, const struct names *names) {
	for (size_t column = 0; column < grid_row(grid, row)->cell_count; column++) {
		for (size_t i = 0; i < names->count; i++) {
			if (name_is_any_of(grid_cell(grid, row, column),
			                   (const char *[]){names->items[i], NULL})) {
				return true;
			}
		}
	}
	return false;
}

static bool is_header(const struct grid *grid, size_t row, const struct table_request *request) {
	const struct names *picks = &request->picks;
	if (request->shape == SHAPE_RECORDS) {
		return has_any_name(grid, row, &request->names);
	}
	if (request->shape == SHAPE_PAIRS && !request->by.count) {
		bool picked = picks->count == 2;
		return is_header_of_pairs(grid, row, picked ? strtoul(picks->items[0], NULL, 10) - 1 : 0,
		                          picked ? strtoul(picks->items[1], NULL, 10) - 1 : 1);
	}
	return is_header_of_numbers(grid, row) &&
	       (request->shape != SHAPE_VALUE || row + 1 < grid_row_count(grid));
}

void header_find(struct table *table, const struct table_request *request) {
	size_t titles = 0;
	if (table->header == HEADER_UNKNOWN) {
		titles = request->knows_start ? 0 : grid_count_titles(&table->grid);
		table->header = header_expect(request);
	}
	bool is_present = table->header == HEADER_PRESENT ||
	                  (table->header == HEADER_UNKNOWN && is_header(&table->grid, titles, request));
	table->header = is_present ? HEADER_PRESENT : HEADER_ABSENT;
	table->first_row = is_present ? titles + 1 : 0;
}
