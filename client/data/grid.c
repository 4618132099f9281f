#include "client/data/grid.h"

#include <string.h>

void grid_finish(struct grid *grid) {
	buffer_finish(&grid->text);
	buffer_finish(&grid->cells);
	buffer_finish(&grid->rows);
}

bool grid_failed(const struct grid *grid) {
	return grid->text.failed || grid->cells.failed || grid->rows.failed;
}

static const char *cell_at(const struct grid *grid, size_t index) {
	return grid->text.data + ((const size_t *)grid->cells.data)[index];
}

void grid_append(struct grid *grid, const char *text, size_t bytes) {
	buffer_append(&grid->text, text, bytes);
}

void grid_end_cell(struct grid *grid) {
	buffer_append(&grid->text, "", 1);
	buffer_append(&grid->cells, &grid->cell_start, sizeof grid->cell_start);
	grid->cell_start = grid->text.length;
}

void grid_add_cell(struct grid *grid, const char *text) {
	grid_append(grid, text, strlen(text));
	grid_end_cell(grid);
}

void grid_end_row(struct grid *grid, unsigned long line) {
	if (grid_failed(grid)) {
		return;
	}
	size_t end = grid->cells.length / sizeof(size_t);
	while (end > grid->row_start && !*cell_at(grid, end - 1)) {
		end--;
	}
	if (end > grid->row_start || grid->keeps_blank_rows) {
		struct grid_row row = {grid->row_start, end - grid->row_start, line};
		buffer_append(&grid->rows, &row, sizeof row);
	}
	buffer_truncate(&grid->cells, end * sizeof(size_t));
	grid->row_start = end;
}

const char *grid_cell(const struct grid *grid, size_t row, size_t column) {
	const struct grid_row *cells = grid_row(grid, row);
	return column < cells->cell_count ? cell_at(grid, cells->first_cell + column) : "";
}
