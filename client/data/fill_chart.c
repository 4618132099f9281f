#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/data/fill.h"
#include "client/data/samples.h"
#include "protocol/json_writer.h"
#include "protocol/number.h"
#include "protocol/quantity.h"

/* As seconds this would be the year 5138, so a larger epoch counts a thousandth of its unit. */
#define MOST_EPOCH_SECONDS 1e11

struct sample {
	double time;
	size_t row;
};

struct chart {
	const struct table *table;
	struct sample *samples;
	size_t count;
	bool has_decimal_commas;
};

static bool parse_time(const char *text, double *epoch) {
	if (!number_parse(text, NULL, epoch, NULL)) {
		return quantity_parse_time(text, epoch);
	}
	while (*epoch > MOST_EPOCH_SECONDS) {
		*epoch /= 1000;
	}
	return *epoch >= 0;
}

static int compare_samples(const void *left, const void *right) {
	const struct sample *a = left, *b = right;
	return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
	                          : (a->row > b->row) - (a->row < b->row);
}

/* Exports often have the newest row first. */
static bool sort_by_time(struct chart *chart, struct fault *fault) {
	for (struct sample *sample = chart->samples; sample < chart->samples + chart->count; sample++) {
		const char *text = table_time(chart->table, sample->row);
		if (!parse_time(text, &sample->time)) {
			return fault_at(fault, table_line(chart->table, sample->row),
			                "\"%.40s\" is not a time: write it as 2024-03-31T14:05:00Z, as "
			                "2024-03-31 14:05, or in seconds since 1970",
			                text);
		}
	}
	qsort(chart->samples, chart->count, sizeof *chart->samples, compare_samples);
	return true;
}

/* A number such as 4,50 shows that the comma of 1,234 elsewhere in the file is a decimal mark. */
static bool find_decimal_comma(const struct table *table) {
	for (size_t row = 0; row < table_row_count(table); row++) {
		for (size_t column = 0; column < table->width; column++) {
			const char *cell = table_cell(table, row, column), *comma = strchr(cell, ',');
			struct quantity quantity;
			if (comma && !strpbrk(comma + 1, ",.") &&
			    quantity_parse(cell, &quantity) == QUANTITY_NUMBER) {
				return true;
			}
		}
	}
	return false;
}

static enum quantity_kind parse_cell(const struct chart *chart, const char *cell,
                                     struct quantity *quantity) {
	enum quantity_kind kind = quantity_parse(cell, quantity);
	char swapped[64];
	if (!chart->has_decimal_commas || strlen(cell) >= sizeof swapped) {
		return kind;
	}
	/* With the marks swapped, 1,234 is plain and 1.234 is the one in doubt. */
	for (size_t i = 0; i <= strlen(cell); i++) {
		swapped[i] = cell[i] == ',' ? '.' : cell[i] == '.' ? ',' : cell[i];
	}
	return quantity_parse(swapped, quantity);
}

static bool refuse_cell(const struct table *table, size_t row, size_t column,
                        enum quantity_kind kind, struct fault *fault) {
	char name[64];
	snprintf(name, sizeof name, "%.60s", table_heading(table, column));
	if (!*name) {
		snprintf(name, sizeof name, "column %zu", table->columns[column] + 1);
	}
	return fault_at(
		fault, table_line(table, row), "\"%.40s\" in %s %s", table_cell(table, row, column), name,
		kind == QUANTITY_AMBIGUOUS
			? "is ambiguous: write it with a decimal point, and no groups of digits"
			: "is not a number: choose the columns with pick=, or drop a title with skip=");
}

static bool put_cell(struct buffer *out, const struct chart *chart, size_t row, size_t column,
                     struct fault *fault) {
	struct quantity quantity;
	enum quantity_kind kind = parse_cell(chart, table_cell(chart->table, row, column), &quantity);
	if (kind == QUANTITY_WORD || kind == QUANTITY_AMBIGUOUS) {
		return refuse_cell(chart->table, row, column, kind, fault);
	}
	if (!*quantity.unit || !isfinite(quantity.number)) {
		json_put_number(out, NULL, quantity.number);
		return true;
	}
	char digits[NUMBER_TEXT_BYTES], text[NUMBER_TEXT_BYTES + QUANTITY_UNIT_BYTES];
	snprintf(text, sizeof text, "%s%s", number_format(digits, quantity.number), quantity.unit);
	json_put_string(out, NULL, text);
	return true;
}

static bool put_values(struct buffer *out, const struct chart *chart, struct fault *fault) {
	json_open(out, "values", '[');
	for (size_t i = 0; i < chart->count; i++) {
		json_open(out, NULL, '[');
		for (size_t column = 0; column < chart->table->width; column++) {
			if (!put_cell(out, chart, chart->samples[i].row, column, fault)) {
				return false;
			}
		}
		json_close(out, ']');
	}
	json_close(out, ']');
	return true;
}

static void put_times(struct buffer *out, const struct chart *chart) {
	json_open(out, "times", '[');
	for (size_t i = 0; i < chart->count; i++) {
		json_put_number(out, NULL, chart->samples[i].time);
	}
	json_close(out, ']');
}

/* One series with no name needs no legend. */
static void put_series(struct buffer *out, const struct table *table) {
	json_open(out, "series", '[');
	for (size_t column = 0; column < table->width; column++) {
		if (table->width > 1 || *table_heading(table, column)) {
			json_put_string(out, NULL, table_heading(table, column));
		}
	}
	json_close(out, ']');
}

static bool put_chart(struct buffer *out, struct chart chart, struct fault *fault) {
	bool has_times = chart.table->time_column != NO_COLUMN;
	for (size_t row = 0; row < chart.count; row++) {
		chart.samples[row].row = row;
	}
	if (has_times && !sort_by_time(&chart, fault)) {
		return false;
	}
	size_t dropped = chart.count - MIN(chart.count, LIMIT_HISTORY);
	chart.samples += dropped;
	chart.count -= dropped;
	if (has_times) {
		put_times(out, &chart);
	}
	return put_values(out, &chart, fault);
}

bool fill_chart(struct buffer *out, struct table *table, bool has_names, struct fault *fault) {
	size_t count = table_row_count(table);
	if (table->width > LIMIT_SERIES) {
		return fault_at(
			fault, 0,
			"its %zu columns are past a chart's limit of %d series: choose some with pick=",
			table->width, LIMIT_SERIES);
	}
	if (count > LIMIT_HISTORY) {
		samples_warn_of_limit(table->warning, sizeof table->warning, count);
	}
	if (table->header == HEADER_PRESENT && !has_names) {
		put_series(out, table);
	}
	struct chart chart = {table, calloc(count + 1, sizeof *chart.samples), count,
	                      find_decimal_comma(table)};
	bool valid = chart.samples ? put_chart(out, chart, fault) : fault_no_memory(fault);
	free(chart.samples);
	return valid;
}
