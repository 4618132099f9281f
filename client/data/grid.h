#pragma once

#include "protocol/buffer.h"

struct grid_cell {
	size_t start;   /* In the grid's text. */
	bool is_number; /* It was computed as a number, so its digits are not how anyone wrote it. */
};

struct grid_row {
	size_t first_cell, cell_count; /* Without the empty cells at its end, unless they are kept. */
	unsigned long line;
};

/* The cells of a table, as they are read. All zeros is an empty one. */
struct grid {
	struct buffer text, cells, rows; /* C strings; struct grid_cell; struct grid_row. */
	size_t cell_start, row_start;
	bool keeps_blank_rows, keeps_empty_ends;
};

void grid_finish(struct grid *grid);
bool grid_failed(const struct grid *grid);

/* A cell is whatever was appended since the last one ended. */
void grid_append(struct grid *grid, const char *text, size_t bytes);
void grid_end_cell(struct grid *grid);

/* Appends a whole cell. */
void grid_add_cell(struct grid *grid, const char *text);
void grid_add_number(struct grid *grid, double number);

/* A row with no text is dropped, unless the grid keeps blank rows. */
void grid_end_row(struct grid *grid, unsigned long line);

static inline size_t grid_row_count(const struct grid *grid) {
	return grid->rows.length / sizeof(struct grid_row);
}

static inline const struct grid_row *grid_row(const struct grid *grid, size_t row) {
	return (const struct grid_row *)grid->rows.data + row;
}

/* "" past the row's end. */
const char *grid_cell(const struct grid *grid, size_t row, size_t column);
bool grid_is_number(const struct grid *grid, size_t row, size_t column);

/* Titles are the rows of one cell that stand above a wider one. */
size_t grid_count_titles(const struct grid *grid);
