#pragma once

/* Names with their keys and figures, as a table or flowed into lines. */

#include "nodes/widgets/chart/series_view.h"

#define LEGEND_MAX_ROWS 32
#define LEGEND_CELL_BYTES 64

struct legend_row {
	char name[SERIES_NAME_BYTES];
	char cells[FIGURE_NONE][LEGEND_CELL_BYTES];
	enum severity severity; /* It colours the main cell; or if that is empty, the name. */
	bool is_rest;           /* It stands for those that have no row. */

	/* Its key is a dot. On a mono screen it is this stroke, or with none, a box of this hatch. */
	struct paint paint;
	int hatch;
	struct stroke stroke;
	double dashes[8];
};

struct legend {
	const struct card *card;
	struct text_style style;
	bool has_keys, has_names;
	size_t row_count, cell_count;
	size_t main_cell;                  /* It is in bold. */
	const char *headings[FIGURE_NONE]; /* All NULL for none. */
	struct legend_row rows[LEGEND_MAX_ROWS + 1];
};

void legend_set_size(struct legend *legend, double size);

/* Adds an empty row. */
struct legend_row *legend_add(struct legend *legend, const char *name);

/* The least width of its table, with names of up to `name_width`. */
double legend_table_width(const struct legend *legend, double name_width);

/* The height of so many rows, and of the headings if it has any. */
double legend_table_height(const struct legend *legend, size_t rows, double pitch);

/* Names are at the room's left, and the cells at its right. */
void legend_draw_table(const struct legend *legend, struct rect room, double pitch);

/* The width of all its rows on one line, each with its main cell. */
double legend_line_width(const struct legend *legend);

/* Flows the rows into lines of the room's width. Returns how many, or INFINITY if one is too wide.
 */
double legend_count_lines(const struct legend *legend, double width);

/* The first line stands on the room's bottom. */
void legend_draw_lines(const struct legend *legend, struct rect room, double pitch);
