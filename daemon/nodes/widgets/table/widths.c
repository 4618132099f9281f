#include "nodes/widgets/table/widths.h"

#include <stdio.h>
#include <string.h>

#include "protocol/utf8.h"

#define MEASURED_BYTES 96
/* In ems. */
#define MIN_GAP 0.7
#define MAX_GAP 4.5
#define MAX_SPARE_WIDTH 18
#define MIN_CUT_WIDTH 3.5
#define MIN_WRAP_WIDTH 12
#define MIN_BAR_WIDTH 3
#define MAX_BAR_WIDTH 12

/* A long cell is judged by its start, since shaping whole tables of them would take seconds. */
static double text_width(const struct table *table, const struct text_style *style,
                         const char *text) {
	size_t length = strlen(text);
	/* Much of a cell's markup takes no room. */
	if (length <= (style->markup ? 4 : 1) * MEASURED_BYTES) {
		return card_text_width(table->card, style, text);
	}
	char start[MEASURED_BYTES + 1];
	snprintf(start, sizeof start, "%.*s", (int)utf8_valid_length(text, MEASURED_BYTES), text);
	return ceil(1.1 * card_text_width(table->card, style, start) * (double)length / MEASURED_BYTES);
}

static void measure_cell(struct table *table, size_t index, const struct value *value) {
	const struct column *column = &table->columns.all[index];
	struct column_box *box = &table->boxes[index];
	struct cell cell;
	cell_read(&cell, column, value);
	struct text_style style = table_cell_style(table, column, &cell);
	double width = table_mark_width(table, &cell) + text_width(table, &style, cell.text);
	double bar = column->has_bar ? ceil((MIN_BAR_WIDTH + MIN_GAP) * style.size) : 0;
	box->text_width = fmax(box->text_width, width);
	box->width = fmax(box->width, width + bar);
	box->votes += column->has_bar || (!column->formatted && value->kind == VALUE_NUMBER)
	                  ? 1
	                  : cell_vote(&cell);
}

/* Stops at the first cell that has no room even when those before it are cut. */
static void measure_row(struct table *table, const struct value *row, bool heading) {
	size_t i = 0;
	double room = table->pane_width, em = table->style.size;
	value_for_each(value, row) {
		struct column_box *box = &table->boxes[i];
		if (heading) {
			box->width = text_width(table, &table->heading_style,
			                        format_verbatim(value, (char[NUMBER_TEXT_BYTES]){0}));
		} else {
			measure_cell(table, i, value);
		}
		i++;
		room -= fmin(box->width, MIN_CUT_WIDTH * em);
		if (room < 0) {
			break;
		}
		room -= MIN_GAP * em;
	}
	table->column_count = MAX(table->column_count, i);
}

/* Measuring the rows of every turn keeps the columns still, but is slow in a long table. */
void table_measure_columns(struct table *table) {
	bool all = table_count_rows(table) <= TABLE_MAX_ROWS / 4;
	table->column_count = 0;
	memset(table->boxes, 0, sizeof table->boxes);
	if (table->headings) {
		measure_row(table, table->headings, true);
	}
	const struct value *row = table_row(table, all ? 0 : table->first);
	for (size_t left = all ? table_count_rows(table) : table->count; left > 0; left--) {
		measure_row(table, row, false);
		row = value_next(row);
	}
}

double table_total_width(const struct table *table, double limit) {
	double total = ceil(MIN_GAP * table->style.size) * ((double)table->column_count - 1);
	for (size_t i = 0; i < table->column_count; i++) {
		const struct column_box *box = &table->boxes[i];
		total += column_is_numeric(box) ? box->width : fmin(box->width, limit);
	}
	return total;
}

double table_uncut_width(const struct table *table) {
	double total = table_total_width(table, INFINITY);
	for (size_t i = 0; i < table->column_count; i++) {
		if (table->columns.all[i].wraps) {
			total -= fmax(table->boxes[i].width - MIN_WRAP_WIDTH * table->style.size, 0);
		}
	}
	return total;
}

/* Columns that wrap give way first. Then words are cut, and last the final columns are left out. */
static void narrow(struct table *table, double width) {
	double em = table->style.size, low = ceil(MIN_CUT_WIDTH * em), high = width;
	double excess = table_total_width(table, INFINITY) - width;
	double yielding = table_total_width(table, INFINITY) - table_uncut_width(table);
	for (size_t i = 0; excess > 0 && yielding > 0 && i < table->column_count; i++) {
		double *own = &table->boxes[i].width;
		if (table->columns.all[i].wraps) {
			*own -= ceil(fmax(*own - MIN_WRAP_WIDTH * em, 0) * fmin(excess / yielding, 1));
		}
	}
	while (table->column_count > 1 && table_total_width(table, low) > width) {
		table->column_count--;
	}
	while (low < high) {
		double middle = ceil((low + high) / 2);
		if (table_total_width(table, middle) <= width) {
			low = middle;
		} else {
			high = middle - 1;
		}
	}
	for (size_t i = 0; i < table->column_count; i++) {
		struct column_box *box = &table->boxes[i];
		box->width = fmin(box->width, column_is_numeric(box) ? width : fmin(low, width));
	}
}

/* Spare width goes to the bars and the gaps, and then to the widest column of words. */
void table_place_columns(struct table *table) {
	struct rect body = table->card->body;
	body.w = table->pane_width;
	narrow(table, body.w);
	double em = table->style.size, gaps = fmax((double)table->column_count - 1, 1);
	double spare = body.w - table_total_width(table, INFINITY);
	struct column_box *widest = NULL;
	for (size_t i = 0; i < table->column_count; i++) {
		struct column_box *box = &table->boxes[i];
		if (table->columns.all[i].has_bar) {
			double more = floor(CLAMP(0.55 * spare, 0, (MAX_BAR_WIDTH - MIN_BAR_WIDTH) * em));
			box->width += more;
			spare -= more;
		} else if (!column_is_numeric(box) && (!widest || box->width > widest->width)) {
			widest = box;
		}
	}
	double widening = floor(fmin(spare / gaps, (widest ? 1 : 2) * (MAX_GAP - MIN_GAP) * em));
	spare -= widening * ((double)table->column_count - 1);
	/* An eye loses its row across a wide gap, so what is far too much stays empty at the right. */
	double unused = spare > MAX_SPARE_WIDTH * em ? spare - floor(0.1 * MAX_SPARE_WIDTH * em) : 0;
	widest = widest ? widest : table->boxes;
	widest->width += spare - unused;
	table->width = body.w - unused;
	double x = body.x;
	for (size_t i = 0; i < table->column_count; i++) {
		table->boxes[i].x = x;
		x += table->boxes[i].width + ceil(MIN_GAP * em) + widening;
	}
}
