#include "client/data/grid.h"

#include <math.h>
#include <string.h>

#include "protocol/number.h"

void grid_finish(struct grid *grid) {
	buffer_finish(&grid->text);
	buffer_finish(&grid->cells);
	buffer_finish(&grid->rows);
}

bool grid_failed(const struct grid *grid) {
	return grid->text.failed || grid->cells.failed || grid->rows.failed;
}

static const struct grid_cell *cell_at(const struct grid *grid, size_t index) {
	return (const struct grid_cell *)grid->cells.data + index;
}

static const char *text_at(const struct grid *grid, size_t index) {
	return grid->text.data + cell_at(grid, index)->start;
}

void grid_append(struct grid *grid, const char *text, size_t bytes) {
	buffer_append(&grid->text, text, bytes);
}

static void end_cell(struct grid *grid, bool is_number) {
	buffer_append(&grid->text, "", 1);
	buffer_append(&grid->cells, &(struct grid_cell){grid->cell_start, is_number},
	              sizeof(struct grid_cell));
	grid->cell_start = grid->text.length;
}

void grid_end_cell(struct grid *grid) {
	end_cell(grid, false);
}

void grid_add_number(struct grid *grid, double number) {
	char digits[NUMBER_TEXT_BYTES];
	buffer_append_text(&grid->text, number_format(digits, number));
	end_cell(grid, isfinite(number));
}

void grid_add_cell(struct grid *grid, const char *text) {
	grid_append(grid, text, strlen(text));
	grid_end_cell(grid);
}

void grid_end_row(struct grid *grid, unsigned long line) {
	if (grid_failed(grid)) {
		return;
	}
	size_t count = grid->cells.length / sizeof(struct grid_cell), end = count;
	while (end > grid->row_start && !*text_at(grid, end - 1)) {
		end--;
	}
	if (end > grid->row_start || grid->keeps_blank_rows) {
		end = grid->keeps_empty_ends ? count : end;
		struct grid_row row = {grid->row_start, end - grid->row_start, line};
		buffer_append(&grid->rows, &row, sizeof row);
	}
	buffer_truncate(&grid->cells, end * sizeof(struct grid_cell));
	grid->row_start = end;
}

const char *grid_cell(const struct grid *grid, size_t row, size_t column) {
	const struct grid_row *cells = grid_row(grid, row);
	return column < cells->cell_count ? text_at(grid, cells->first_cell + column) : "";
}

bool grid_is_number(const struct grid *grid, size_t row, size_t column) {
	const struct grid_row *cells = grid_row(grid, row);
	return column < cells->cell_count && cell_at(grid, cells->first_cell + column)->is_number;
}

size_t grid_count_titles(const struct grid *grid) {
	for (size_t row = 0; row < grid_row_count(grid); row++) {
		if (grid_row(grid, row)->cell_count > 1) {
			return row;
		}
	}
	return 0;
}
