#pragma once

#include "nodes/controls/scroll_window.h"
#include "nodes/widgets/table/roles.h"

/* No more rows than this are measured, or show at once. */
#define TABLE_MAX_ROWS 200

/* A table on its card: the size of its type, the rows that show, and where each column is. */
struct table {
	struct card *card;
	const struct value *headings, *rows; /* Either may be NULL. */
	struct columns columns;
	struct roles roles;

	/* The rest is set by table_fit. */
	struct text_style style, heading_style;
	size_t column_count;
	double width;
	/* In a wide room, rows go on at the top of a further pane before they take turns. */
	size_t pane_count, pane_rows, pane_capacity;
	double pane_width, pane_pitch;
	struct column_box {
		double x, width;
		double text_width; /* Less than `width` where a bar takes the rest. */
		int votes;         /* Its numbers, less its words. */
	} boxes[LIMIT_CELLS];

	double top, heading_height, row_height; /* A row is higher for each further line in it. */
	double extra_height; /* What wrapping may add to a row, if rows take turns. */
	size_t first, count; /* The rows that show. */
	struct turns turns;  /* Rows that do not fit take turns. */
};

/* Where rows or columns are left out, it makes room on the card to say so. */
void table_fit(struct table *table);

/* For rows that take turns. While a person scrolls them, the table shows the window's rows. */
struct scroll_window table_open_window(struct table *table);

/* Whether even one row can be drawn. */
static inline bool table_has_room(const struct table *table) {
	return table->card->body.h >= card_cap_height(table->card, &table->style) &&
	       table->card->body.w >= table->style.size;
}

/* The size that holds all of it at a usual size of type. */
struct point table_measure(struct table *table);

/* The first row of a pane. Panes count from 0, through all the turns. */
size_t table_pane_start(const struct table *table, size_t pane);

static inline size_t table_count_rows(const struct table *table) {
	return table->rows ? table->rows->count : 0;
}

const struct value *table_row(const struct table *table, size_t index);

/* How many lines the row takes, which is more than one only if a cell wraps. */
int table_row_lines(const struct table *table, const struct value *row);

/* The height of a row of so many lines. */
double table_height_of_lines(const struct table *table, int lines);

/* A cell's style. An alarm is bold, so that colour is not its only sign. */
struct text_style table_cell_style(const struct table *table, const struct column *column,
                                   const struct cell *cell);

/* The width of the mark before a cell's text, with the space after it. 0 if it has none. */
double table_mark_width(const struct table *table, const struct cell *cell);

/* Lays a cell out within a width. NULL without memory. The caller releases it. */
const struct text_layout *table_wrap_cell(const struct table *table, const struct text_style *style,
                                          const char *text, double width, enum text_align align);

static inline bool column_is_numeric(const struct column_box *box) {
	return box->votes > 0;
}
