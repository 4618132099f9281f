#include "nodes/widgets/table/fit.h"

#include <stdio.h>
#include <string.h>

#include "nodes/mark.h"
#include "nodes/widgets/table/widths.h"
#include "protocol/utf8.h"

#define MAX_CELL_LINES 4
#define TURN_SECONDS 8
/* A table that was scrolled takes turns again after this long. */
#define STAY_SECONDS 30
/* In ems. */
#define WRAP_PITCH 1.25
#define PANE_GAP 2.5
#define MIN_PANE_WIDTH 9

const struct value *table_row(const struct table *table, size_t index) {
	const struct value *row = table->rows ? value_first(table->rows) : NULL;
	for (; row && index > 0; index--) {
		row = value_next(row);
	}
	return row;
}

struct text_style table_cell_style(const struct table *table, const struct column *column,
                                   const struct cell *cell) {
	struct text_style style = table->style;
	/* What a format has written is a value, whose signs must not be read as styles. */
	style.markup = column->formatted ? TEXT_PLAIN : record_keyword(table->card->record, F_MARKUP);
	const struct value *weight = column_find(column, F_WEIGHT);
	if (weight || severity_is_alarm(cell->shown.severity)) {
		int wanted = weight ? (int)weight->number : CARD_BOLD;
		style.weight = card_style(table->card, style.size, wanted).weight;
	}
	return style;
}

double table_mark_width(const struct table *table, const struct cell *cell) {
	if (!card_marks(table->card, cell->shown.severity)) {
		return 0;
	}
	return mark_size(card_cap_height(table->card, &table->style)) + round(0.3 * table->style.size);
}

const struct text_layout *table_wrap_cell(const struct table *table, const struct text_style *style,
                                          const char *text, double width, enum text_align align) {
	char start[CELL_TEXT_BYTES];
	snprintf(start, sizeof start, "%.*s",
	         (int)utf8_valid_length(text, strnlen(text, sizeof start - 1)), text);
	struct text_box box = {width, (MAX_CELL_LINES + 0.5) * WRAP_PITCH * style->size, align,
	                       TEXT_TOP, TEXT_ELLIPSIS};
	struct error error;
	return text_layout_get(table->card->context->resources->fonts, style, &box, start, &error);
}

int table_row_lines(const struct table *table, const struct value *row) {
	const struct value *value = value_first(row);
	int lines = 1;
	for (size_t i = 0; i < MIN(row->count, table->column_count); i++, value = value_next(value)) {
		const struct column *column = &table->columns.all[i];
		if (column->wraps) {
			struct cell cell;
			cell_read(&cell, column, value);
			struct text_style style = table_cell_style(table, column, &cell);
			const struct text_layout *layout =
				table_wrap_cell(table, &style, cell.text, table->boxes[i].width, TEXT_LEFT);
			lines = MAX(lines, layout ? layout->lines : 1);
			text_layout_unref(layout);
		}
	}
	return lines;
}

/* Type that is larger than the labels is worth having only with room around it. */
static bool is_large(const struct table *table) {
	return table->style.size > table->card->font_size &&
	       !record_find(table->card->record, F_WIDGET_SIZE);
}

static void set_panes(struct table *table, size_t count) {
	double gap = round(PANE_GAP * table->style.size);
	table->pane_count = count;
	table->pane_pitch = floor((table->card->body.w + gap) / (double)count);
	table->pane_width = count > 1 ? table->pane_pitch - gap : table->card->body.w;
}

static void set_size(struct table *table, double size) {
	const struct card *card = table->card;
	table->style = card_value_style(card, fmax(size, MIN_FONT_SIZE), 0);
	double heading = fmin(0.82 * size, fmax(0.85 * card->font_size, 0.6 * size));
	table->heading_style = card_style(card, fmax(heading, MIN_FONT_SIZE), 0);
	double pitch = card->padding <= 5 ? 1.1 : is_large(table) ? 1.65 : 1.4;
	table->row_height = round(pitch * table->style.size);
	table->heading_height = table->headings ? round(pitch * table->heading_style.size) : 0;
	table->top = card->body.y;
	set_panes(table, 1);
}

/* The last row's lower half of leading may lie in the card's padding. */
static double room_for_rows(const struct table *table) {
	double leading = table->row_height - card_cap_height(table->card, &table->style);
	return table->card->body.h - table->heading_height +
	       floor(fmin(leading, table->card->padding) / 2);
}

double table_height_of_lines(const struct table *table, int lines) {
	return table->row_height + (lines - 1) * round(WRAP_PITCH * table->style.size);
}

/* A pane starts with a section if one is near, and never ends with only a section's title. */
size_t table_pane_start(const struct table *table, size_t pane) {
	size_t even = pane * table->pane_rows, slack = (table->pane_capacity - table->pane_rows) / 2;
	if (pane == 0 || even >= table_count_rows(table)) {
		return MIN(even, table_count_rows(table));
	}
	for (size_t distance = 0; distance <= MIN(slack, table->pane_rows / 2); distance++) {
		if (roles_origin(&table->roles, even + distance).section) {
			return even + distance;
		}
		if (roles_origin(&table->roles, even - distance).section) {
			return even - distance;
		}
	}
	bool has_spare_row = table->pane_capacity > table->pane_rows;
	return even - (has_spare_row && roles_origin(&table->roles, even - 1).section);
}

static unsigned count_turns_gone(const struct table *table, double *remaining) {
	double seconds = scroll_window_resting_time(table->card->context, STAY_SECONDS);
	return turns_count_at(seconds, TURN_SECONDS, remaining);
}

/* Shares the rows evenly among panes and turns in which none is higher than `height`. */
static void choose_rows(struct table *table, double height) {
	size_t total = table_count_rows(table), panes = table->pane_count;
	size_t most =
		(size_t)CLAMP(floor(room_for_rows(table) / height), 1, TABLE_MAX_ROWS / (double)panes);
	table->pane_capacity = most;
	/* A row is kept free for a section's title that moves on to the next pane. */
	most -= table->roles.origins.length && total > most && most > 2;
	double remaining;
	table->turns = (struct turns){.count = MAX((total + most * panes - 1) / (most * panes), 1)};
	table->turns.turn = count_turns_gone(table, &remaining) % table->turns.count;
	table->extra_height = height - table->row_height;
	table->pane_rows = (total + table->turns.count * panes - 1) / (table->turns.count * panes);
	table->first = table_pane_start(table, table->turns.turn * panes);
	table->count = table_pane_start(table, (table->turns.turn + 1) * panes) - table->first;
}

/* The height of some rows. `tallest`, unless it is NULL, gets that of the tallest. */
static double height_of_rows(const struct table *table, size_t first, size_t count,
                             double *tallest) {
	const struct value *row = table_row(table, first);
	double total = 0;
	for (; count > 0; count--, row = value_next(row)) {
		double height = table_height_of_lines(table, table_row_lines(table, row));
		total += height;
		if (tallest) {
			*tallest = fmax(*tallest, height);
		}
	}
	return total;
}

static bool has_wrapping(const struct table *table) {
	for (size_t i = 0; i < table->column_count; i++) {
		if (table->columns.all[i].wraps) {
			return true;
		}
	}
	return false;
}

/* Rows that wrap may need more turns. In a long table, any row is taken to be as high as can be. */
static void allow_for_wrapping(struct table *table) {
	size_t total = table_count_rows(table);
	double tallest = total > TABLE_MAX_ROWS ? table_height_of_lines(table, MAX_CELL_LINES) : 0;
	if (total > TABLE_MAX_ROWS ||
	    height_of_rows(table, 0, total, &tallest) > room_for_rows(table)) {
		choose_rows(table, tallest);
	}
}

/* The first rows decide, so that every turn has as many panes. */
static void choose_panes(struct table *table) {
	size_t wanted = table->turns.count;
	table->first = 0;
	table->count = MIN(table_count_rows(table), TABLE_MAX_ROWS / 4);
	table_measure_columns(table);
	double em = table->style.size, gap = round(PANE_GAP * em);
	double width = table_total_width(table, INFINITY) + (double)table->column_count * em / 2;
	double fitting = floor((table->card->body.w + gap) / (fmax(width, MIN_PANE_WIDTH * em) + gap));
	set_panes(table, has_wrapping(table) ? 1 : (size_t)CLAMP(fitting, 1, (double)wanted));
	choose_rows(table, table->row_height);
}

/* Type that is much larger than the labels is not worth breaking the table into panes. */
static void set_rows(struct table *table, double size) {
	const struct card *card = table->card;
	set_size(table, size);
	choose_rows(table, table->row_height);
	if (table->turns.count > 1 && (!is_large(table) || size < 1.2 * card->font_size)) {
		choose_panes(table);
	}
}

/* Returns whether nothing is cut. */
static bool set_table(struct table *table, double size) {
	set_rows(table, size);
	table_measure_columns(table);
	double air = is_large(table) ? (double)table->column_count * table->style.size : 0;
	bool whole = table_uncut_width(table) + air <= table->pane_width;
	table_place_columns(table);
	if (has_wrapping(table)) {
		allow_for_wrapping(table);
	}
	return whole;
}

/*
 * The largest of a few sizes at which all of it shows, so that small changes rarely resize it. If
 * rows must take turns even at the smallest, they may as well have a size that is easy to read. A
 * short table stays in one pane, since it may be a ranking.
 */
static void choose_size(struct table *table) {
	static const double scales[] = {2.6, 2.1, 1.7, 1.4, 1.15, 0.95, 0.85, 0.75};
	double font_size = table->card->font_size;
	set_rows(table, scales[ARRAY_LENGTH(scales) - 1] * font_size);
	bool takes_turns = table->turns.count > 1;
	bool keeps_one_pane = table->pane_count == 1 && !takes_turns && table_count_rows(table) < 12;
	for (size_t i = 0; i < ARRAY_LENGTH(scales); i++) {
		bool last = i + 1 == ARRAY_LENGTH(scales);
		set_rows(table, scales[i] * font_size);
		bool fits = table->turns.count == 1 && (!keeps_one_pane || table->pane_count == 1);
		if (!last && (takes_turns ? scales[i] > 1 : !fits)) {
			continue;
		}
		if (set_table(table, scales[i] * font_size) && (takes_turns || table->turns.count == 1)) {
			return;
		}
	}
}

/* Spare height goes between the rows, as far as they still read as one table. */
static void spread_rows(struct table *table) {
	size_t most = table->pane_rows;
	for (size_t i = 0; i < table->pane_count; i++) {
		size_t pane = table->turns.turn * table->pane_count + i;
		most = MAX(most, table_pane_start(table, pane + 1) - table_pane_start(table, pane));
	}
	double wrapped = height_of_rows(table, table->first, table->count, NULL) -
	                 (double)table->count * table->row_height;
	double used = (double)most * table->row_height + wrapped;
	double spare = fmax(room_for_rows(table) - used, 0) / (double)(most + 1);
	double more = floor(CLAMP(2.3 * table->style.size - table->row_height, 0, spare));
	table->row_height += more;
	table->heading_height += table->headings ? more : 0;
}

static void fit_body(struct table *table) {
	double size = card_value_size(table->card, 0);
	if (size > 0) {
		set_table(table, size);
	} else {
		choose_size(table);
	}
}

static bool leaves_out_columns(const struct table *table) {
	const struct value *row = table_row(table, table->first);
	for (size_t i = 0; i < table->count; i++, row = value_next(row)) {
		if (row->count > table->column_count) {
			return true;
		}
	}
	return false;
}

void table_fit(struct table *table) {
	fit_body(table);
	if ((table->turns.count > 1 || leaves_out_columns(table)) &&
	    card_make_room_for_turns(table->card)) {
		fit_body(table);
	}
	double size = table->rows ? card_share_size(table->card, table->style.size) : table->style.size;
	if (size != table->style.size) {
		set_table(table, size);
	}
	spread_rows(table);
	if (table->turns.count > 1) {
		double remaining;
		count_turns_gone(table, &remaining);
		draw_changes_in(table->card->context, remaining);
	}
}

struct scroll_window table_open_window(struct table *table) {
	struct rect body = table->card->body;
	struct scroll_window window = {
		table->card,
		{body.x, table->top + table->heading_height, body.w, room_for_rows(table)},
		table->row_height + table->extra_height,
		table->rows,
		.resting_row = table->first,
		.stay_seconds = STAY_SECONDS,
	};
	scroll_window_open(&window);
	if (window.in_use) {
		/* Measuring more rows than show keeps the columns still for most of the way. */
		size_t block = TABLE_MAX_ROWS / 4;
		size_t shown =
			MIN(window.count, TABLE_MAX_ROWS) + (table->pane_count - 1) * table->pane_rows;
		table->first = window.first / block * block;
		table->count = MIN((shown / block + 2) * block, table_count_rows(table) - table->first);
		table_measure_columns(table);
		table_place_columns(table);
		table->first = window.first;
		table->count = MIN(shown, table_count_rows(table) - table->first);
		table->turns = (struct turns){.count = 1};
	}
	return window;
}

struct point table_measure(struct table *table) {
	set_size(table, card_value_size(table->card, 0.95 * table->card->font_size));
	table->first = 0;
	table->count = MIN(table_count_rows(table), TABLE_MAX_ROWS);
	table_measure_columns(table);
	double width =
		table_total_width(table, INFINITY) + (double)table->column_count * table->style.size;
	table_place_columns(table);
	double rows = fmax(height_of_rows(table, 0, table->count, NULL), table->row_height);
	return (struct point){width, table->heading_height + rows};
}
