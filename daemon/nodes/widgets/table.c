#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "nodes/widgets/reading.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

#define MAX_ROWS 200
#define MEASURED_BYTES 96
/* In ems. */
#define MIN_GAP 0.7
#define MAX_GAP 4.5
#define MIN_CUT_WIDTH 3.5

struct column {
	double x, width;
	int votes; /* Its numbers, less its words. */
};

struct table {
	const struct card *card;
	const struct value *headings, *rows; /* Either may be NULL. */
	struct text_style style, heading_style;
	double top, pitch; /* The first line's baseline, and the step to the next. */
	size_t shown;      /* Rows. */
	size_t count;      /* Columns. */
	struct column columns[LIMIT_CELLS];
};

/* 1 for a quantity such as -3, 14,208, 93% or 3.1 GiB; 0 for a blank; -1 for words. */
static int vote(const char *text) {
	if (number_is_missing(text)) {
		return 0;
	}
	text = words_skip_space(text);
	text += strspn(text, "+-$.");
	const char *unit = text + strspn(text, "0123456789.,");
	return isdigit((unsigned char)*text) && strlen(unit) <= 5 && !strpbrk(unit, "0123456789") ? 1
	                                                                                          : -1;
}

static bool is_numeric(const struct column *column) {
	return column->votes > 0;
}

/* A long cell is judged by its start, since shaping whole tables of them would take seconds. */
static double cell_width(const struct table *table, const struct text_style *style,
                         const char *text) {
	size_t length = strlen(text);
	if (length <= MEASURED_BYTES) {
		return card_text_width(table->card, style, text);
	}
	char start[MEASURED_BYTES + 1];
	snprintf(start, sizeof start, "%.*s", (int)utf8_valid_length(text, MEASURED_BYTES), text);
	return ceil(1.1 * card_text_width(table->card, style, start) * (double)length / MEASURED_BYTES);
}

/* Stops at the first cell that has no room even when those before it are cut. */
static void measure_row(struct table *table, const struct value *row, bool heading) {
	size_t i = 0;
	double room = table->card->body.w, em = table->style.size;
	value_for_each(cell, row) {
		char digits[NUMBER_TEXT_BYTES];
		const char *text = format_verbatim(cell, digits);
		struct column *column = &table->columns[i++];
		const struct text_style *style = heading ? &table->heading_style : &table->style;
		column->width = fmax(column->width, cell_width(table, style, text));
		if (!heading) {
			column->votes += cell->kind == VALUE_NUMBER ? 1 : vote(text);
		}
		room -= fmin(column->width, MIN_CUT_WIDTH * em);
		if (room < 0) {
			break;
		}
		room -= MIN_GAP * em;
	}
	table->count = MAX(table->count, i);
}

static size_t count_rows(const struct table *table) {
	return table->rows ? table->rows->count : 0;
}

/* Sets the table at one size: how many rows show, and where. */
static void set_at(struct table *table, double size) {
	const struct card *card = table->card;
	bool roomy = card->padding > 5;
	table->style = card_style(card, fmax(size, MIN_FONT_SIZE), 0);
	table->heading_style = card_style(card, fmax(0.82 * size, MIN_FONT_SIZE), 0);
	size = table->style.size;
	double cap = card_cap_height(card, table->headings ? &table->heading_style : &table->style);
	double first = cap + (roomy ? round(0.35 * size) : 0), room = card->body.h - first;
	double tightest = round(size * (roomy ? 1.4 : 1.1));
	size_t heading = table->headings ? 1 : 0;
	size_t lines = (size_t)CLAMP(floor(room / tightest) + 1, (double)heading, MAX_ROWS);
	table->shown = MIN(lines - heading, count_rows(table));
	table->top = card->body.y + first;
	table->pitch = floor(fmin(room / fmax((double)(table->shown + heading) - 1, 1), 1.9 * size));
}

static void measure_columns(struct table *table) {

	table->count = 0;
	memset(table->columns, 0, sizeof table->columns);
	if (table->headings) {
		measure_row(table, table->headings, true);
	}
	const struct value *row = table->rows ? value_first(table->rows) : NULL;
	for (size_t i = 0; row && i < table->shown; i++, row = value_next(row)) {
		measure_row(table, row, false);
	}
}

/* With the least gaps, and columns of words cut to `limit`. Numbers are never cut. */
static double total_width(const struct table *table, double limit) {
	double total = ceil(MIN_GAP * table->style.size) * ((double)table->count - 1);
	for (size_t i = 0; i < table->count; i++) {
		const struct column *column = &table->columns[i];
		total += is_numeric(column) ? column->width : fmin(column->width, limit);
	}
	return total;
}

/* The largest of a few sizes at which all of it shows, so that small changes rarely resize it. */
static void choose_size(struct table *table) {
	static const double scales[] = {1.4, 1.15, 0.95, 0.85, 0.75};
	const struct card *card = table->card;
	bool large =
		!card->context->tile || card->context->rect.h > 0.6 * box_height(card->colors.area);
	for (size_t i = large ? 0 : 2; i < ARRAY_LENGTH(scales); i++) {
		set_at(table, scales[i] * card->font_size);
		if (table->shown < count_rows(table) && i + 1 < ARRAY_LENGTH(scales)) {
			continue;
		}
		measure_columns(table);
		if (total_width(table, INFINITY) <= card->body.w) {
			return;
		}
	}
}

/* Cuts the widest columns of words, and if that is not enough, leaves out the last columns. */
static void narrow(struct table *table, double width) {
	double low = ceil(MIN_CUT_WIDTH * table->style.size), high = width;
	while (table->count > 1 && total_width(table, low) > width) {
		table->count--;
	}
	while (low < high) {
		double middle = ceil((low + high) / 2);
		if (total_width(table, middle) <= width) {
			low = middle;
		} else {
			high = middle - 1;
		}
	}
	for (size_t i = 0; i < table->count; i++) {
		struct column *column = &table->columns[i];
		column->width = fmin(column->width, is_numeric(column) ? width : fmin(low, width));
	}
}

/* Spare width goes to the gaps, and then to the widest column of words. */
static void place_columns(struct table *table) {
	struct rect body = table->card->body;
	narrow(table, body.w);
	double size = table->style.size, gaps = fmax((double)table->count - 1, 1);
	double spare = body.w - total_width(table, INFINITY);
	struct column *widest = NULL;
	for (size_t i = 0; i < table->count; i++) {
		struct column *column = &table->columns[i];
		if (!is_numeric(column) && (!widest || column->width > widest->width)) {
			widest = column;
		}
	}
	double widening = floor(fmin(spare / gaps, widest ? (MAX_GAP - MIN_GAP) * size : INFINITY));
	widest = widest ? widest : table->columns;
	widest->width += spare - widening * ((double)table->count - 1);
	double x = body.x;
	for (size_t i = 0; i < table->count; i++) {
		table->columns[i].x = x;
		x += table->columns[i].width + ceil(MIN_GAP * size) + widening;
	}
}

static void draw_row(const struct table *table, const struct value *row, struct text_style style,
                     double baseline, struct paint paint) {
	const struct value *cell = value_first(row);
	for (size_t i = 0; i < MIN(row->count, table->count); i++, cell = value_next(cell)) {
		const struct column *column = &table->columns[i];
		char digits[NUMBER_TEXT_BYTES];
		bool right = is_numeric(column);
		struct label label = {style, format_verbatim(cell, digits), right ? TEXT_RIGHT : TEXT_LEFT,
		                      column->width};
		card_text(table->card, label,
		          (struct point){column->x + (right ? column->width : 0), baseline}, paint);
	}
}

static void draw_rows(const struct table *table, double baseline) {
	const struct card *card = table->card;
	const struct value *colors = record_find(card->record, F_ROW_COLORS);
	const struct value *row = value_first(table->rows);
	for (size_t i = 0; i < table->shown; i++, row = value_next(row)) {
		const struct value *color = colors && i < colors->count ? &value_first(colors)[i] : NULL;
		draw_row(table, row, table->style, baseline + (double)i * table->pitch,
		         color && color->kind == VALUE_COLOR ? paint_solid(card_tint(card, color->color))
		                                             : card_value_paint(card, card->colors.text));
	}
}

static void draw_hidden_count(const struct table *table) {
	const struct card *card = table->card;
	char text[32];
	snprintf(text, sizeof text, "+%zu", count_rows(table) - table->shown);
	struct label label = {table->heading_style, text, TEXT_RIGHT, card->aside.w};
	if (card_text_width(card, &label.style, text) <= card->aside.w) {
		card_text(card, label,
		          (struct point){card->aside.x + card->aside.w, card->aside.y + card->aside.h},
		          paint_solid(card->colors.muted));
	}
}

static const struct value *find_list(const struct record *record, enum field_id field) {
	const struct value *list = record_find(record, field);
	return list && list->count ? list : NULL;
}

static bool draw_table(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	/* Cells are verbatim, so they never ease. */
	struct table table = {&card, find_list(context->target, F_HEADINGS),
	                      find_list(context->target, F_ROWS)};
	if (card.body.h < 2.8 * MIN_FONT_SIZE) {
		table.headings = NULL;
	}
	choose_size(&table);
	place_columns(&table);
	if (table.headings) {
		draw_row(&table, table.headings, table.heading_style, table.top,
		         paint_solid(card.colors.muted));
	}
	if (!table.rows) {
		card_draw_nothing(&card);
		return true;
	}
	draw_rows(&table, table.top + (table.headings ? table.pitch : 0));
	if (table.shown < count_rows(&table)) {
		draw_hidden_count(&table);
	}
	return true;
}

const struct node_type table_type = {

	.draw = draw_table, .least_size = {104, 56}, /* Several words on several lines. */
};
