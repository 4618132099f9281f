#include "client/data/table/series_columns.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/data/table/columns.h"
#include "client/data/times.h"
#include "protocol/number.h"

/* In the year 2100. */
#define MOST_LIKELY_EPOCH 4.1e9

/* How sure it is that a column holds the times. The surest one is taken. */
enum evidence {
	NO_TIMES,
	CONSTANT_TIME, /* Such as the start of the period that a query asked for. */
	TIMES,
	HEADED_TIMES,
};

/* Whether the last word of a heading, as in created_at or lastSeen, speaks of a time. */
static bool ends_in_time_word(const char *heading) {
	static const char *const words[] = {"t",        "ts",       "dt",   "time",  "timestamp",
	                                    "date",     "datetime", "day",  "epoch", "unix",
	                                    "unixtime", "when",     "at",   "clock", "created",
	                                    "updated",  "changed",  "seen", "start", NULL};
	const char *end = strchr(heading, '\0'), *word = end;
	while (word > heading && isalpha((unsigned char)word[-1]) &&
	       !(isupper((unsigned char)*word) && islower((unsigned char)word[-1]))) {
		word--;
	}
	return name_is_any_of(word, words) || strncasecmp(heading, "time", 4) == 0 ||
	       strncasecmp(heading, "epoch", 5) == 0 || strncasecmp(heading, "unix", 4) == 0;
}

static bool parse_likely_epoch(const char *cell, double *epoch) {
	return number_parse(cell, NULL, epoch, NULL) && *epoch >= TIME_LEAST_EPOCH &&
	       time_parse(cell, epoch) && *epoch >= TIME_LEAST_EPOCH && *epoch < MOST_LIKELY_EPOCH;
}

static bool is_constant(const struct table *table, size_t column) {
	size_t row = 1;
	while (row < table_row_count(table) &&
	       strcmp(table_cell(table, row, column), table_cell(table, 0, column)) == 0) {
		row++;
	}
	return row >= table_row_count(table);
}

/*
 * With no heading to tell, a first column of numbers is one of times if all are dates, or if they
 * are epochs at even steps, which a counter of bytes hardly is.
 */
static bool are_bare_times(const struct table *table) {
	size_t count = table_row_count(table), dates = 0;
	while (dates < count && time_is_compact_date(table_cell(table, dates, 0))) {
		dates++;
	}
	double previous = 0, step = 0, time;
	for (size_t row = 0; dates < count && row < count; row++) {
		if (!parse_likely_epoch(table_cell(table, row, 0), &time) ||
		    (row > 1 && fabs(time - previous - step) > 0.02 * fabs(step))) {
			return false;
		}
		step = row == 1 ? time - previous : step;
		previous = time;
	}
	return table->grid_width > 1 && (dates == count ? count > 1 : count > 2 && step != 0);
}

static enum evidence weigh_times(const struct table *table, size_t column) {
	static const char *const plain_headings[] = {"time", "_time",    "timestamp",
	                                             "date", "datetime", NULL};
	const char *heading = table_heading(table, column), *cell = table_cell(table, 0, column);
	bool is_plain = name_is_any_of(heading, plain_headings);
	bool is_numbered = time_is_compact_date(cell) || parse_likely_epoch(cell, &(double){0});
	if (is_plain && (column == 0 || is_numbered || time_is_written(cell))) {
		return HEADED_TIMES;
	}
	if (time_is_written(cell) || (is_numbered && ends_in_time_word(heading)) ||
	    (is_numbered && column == 0 && are_bare_times(table))) {
		return is_constant(table, column) ? CONSTANT_TIME : TIMES;
	}
	return NO_TIMES;
}

/* A picked column goes before any other. */
static size_t find_time_column(const struct table *table) {
	size_t best = NO_COLUMN;
	int most = NO_TIMES;
	for (size_t column = 0; column < table->grid_width; column++) {
		int weight =
			column_list_has(&table->keys, column) ? NO_TIMES : (int)weigh_times(table, column);
		weight += weight && column_list_has(&table->picked, column) ? HEADED_TIMES : 0;
		if (weight > most) {
			most = weight;
			best = column;
		}
	}
	return best;
}

/* Whether each row is later than the one before it, or each is earlier. */
static bool are_times_in_order(const struct table *table) {
	bool rises = false, falls = false;
	double previous = 0, time = 0;
	for (size_t row = 0; row < table_row_count(table) && !(rises && falls); row++) {
		if (!time_parse(table_cell(table, row, table->time_column), &time)) {
			return true;
		}
		rises |= row && time >= previous;
		falls |= row && time <= previous;
		previous = time;
	}
	return !(rises && falls);
}

/* InfluxDB's columns are `_value`, `_field`, `_measurement`, the tags, and some of its own. */
static void choose_influx_keys(struct table *table) {
	static const char *const own[] = {"",      "1",     "result", "table", "_start",
	                                  "_stop", "_time", "_value", NULL};
	for (size_t column = 0; column < MIN(table->grid_width, NAMES_MOST); column++) {
		if (!name_is_any_of(table_heading(table, column), own) && !is_constant(table, column)) {
			column_list_add(&table->keys, column);
		}
	}
	size_t field = table_find_heading(table, "_field");
	if (!table->keys.count && field != NO_COLUMN) {
		column_list_add(&table->keys, field);
	}
}

/*
 * Words name the series if their heading says so, or if the times start again or repeat. Other
 * words, such as a remark on each sample, would cut one series into pieces.
 */
static void choose_keys(struct table *table, size_t value, bool is_picked) {
	static const char *const headings[] = {"entity_id", "name",   "sensor", "host",  "instance",
	                                       "metric",    "series", "device", "topic", "id",
	                                       "key",       "room",   NULL};
	bool any_will_do = !are_times_in_order(table);
	struct column_list others = {0};
	for (size_t column = 0; column < MIN(table->grid_width, NAMES_MOST); column++) {
		if (column == value || is_constant(table, column) || !column_is_words(table, column)) {
			continue;
		}
		if (!name_is_any_of(table_heading(table, column), headings)) {
			column_list_add(&others, column);
		} else if (any_will_do || !is_picked) {
			column_list_add(&table->keys, column);
		}
	}
	if (!table->keys.count && any_will_do) {
		table->keys = others;
	}
}

/* The picked column that holds the values of a table with a row for each sample, or NO_COLUMN. */
static size_t find_value_column(const struct table *table) {
	static const char *const headings[] = {"_value", "value", "state", "status", "payload"};
	for (size_t i = 0; i < ARRAY_LENGTH(headings); i++) {
		size_t column = table_find_heading(table, headings[i]);
		if (column != NO_COLUMN && column_list_has(&table->picked, column)) {
			return column;
		}
	}
	return NO_COLUMN;
}

static void drop_where(struct table *table, bool (*test)(const struct table *, size_t)) {
	struct column_list kept = {0};
	for (size_t i = 0; i < table->picked.count; i++) {
		if (table->picked.items[i] == NO_COLUMN || !test(table, table->picked.items[i])) {
			column_list_add(&kept, table->picked.items[i]);
		}
	}
	table->picked = kept;
}

static bool is_time_or_key(const struct table *table, size_t column) {
	return column == table->time_column || column_list_has(&table->keys, column);
}

static bool is_description(const struct table *table, size_t column) {
	return time_is_written(table_cell(table, 0, column)) ||
	       (column_is_words(table, column) && (table->keys.count || is_constant(table, column)));
}

/* Whether no other picked column has numbers that may be series too. */
static bool is_only_value(const struct table *table, size_t value) {
	for (size_t i = 0; i < table->picked.count; i++) {
		size_t column = table->picked.items[i];
		if (column != value && !column_is_words(table, column) && !is_description(table, column)) {
			return false;
		}
	}
	return true;
}

void series_columns_choose(struct table *table, const struct table_request *request) {
	bool is_picked = request->picks.count;
	table->time_column = find_time_column(table);
	drop_where(table, is_time_or_key);
	if (request->shape == SHAPE_VALUE || (table->time_column == NO_COLUMN && !table->keys.count)) {
		return;
	}
	size_t value = find_value_column(table);
	bool is_influx = value != NO_COLUMN && strcmp(table_heading(table, value), "_value") == 0;
	bool is_long = value != NO_COLUMN && (is_influx || is_only_value(table, value));
	if (is_long && !table->keys.count) {
		if (is_influx) {
			choose_influx_keys(table);
		} else {
			choose_keys(table, value, is_picked);
		}
		drop_where(table, is_time_or_key);
	}
	if (is_picked) {
		return;
	}
	if (is_long && (is_influx || table->keys.count)) {
		table->picked = (struct column_list){{value}, 1};
		return;
	}
	/* Where all are words, they are states, or else a mistake that is reported later. */
	struct column_list all = table->picked;
	if (!request->takes_words) {
		drop_where(table, is_description);
	}
	table->picked = table->picked.count ? table->picked : all;
}
