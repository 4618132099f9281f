#include "client/data/fill.h"

#include "protocol/json_writer.h"
#include "protocol/number.h"

/* Rows are filled out to the same width, so that a short one's cells are plainly blank. */
static bool put_rows(struct buffer *out, const struct table *table, size_t width,
                     struct fault *fault) {
	if (table_row_count(table) > LIMIT_HISTORY) {
		return fault_at(fault, 0, "it is past the limit of %d rows: shorten it with head",
		                LIMIT_HISTORY);
	}
	json_open(out, "rows", '[');
	for (size_t row = 0; row < table_row_count(table); row++) {
		json_open(out, NULL, '[');
		for (size_t column = 0; column < width; column++) {
			json_put_string(out, NULL, table_cell(table, row, column));
		}
		json_close(out, ']');
	}
	json_close(out, ']');
	return true;
}

bool fill_table(struct buffer *out, const struct table *table, bool has_names,
                struct fault *fault) {
	/* An empty result may not know its headings, and then the table keeps those that it has. */
	bool knows_headings = table_row_count(table) || !(table->has_keys || table->holds_numbers);
	if (table->header == HEADER_PRESENT && !has_names && knows_headings) {
		json_open(out, "columns", '[');
		for (size_t column = 0; column < table->width; column++) {
			json_put_string(out, NULL, table_heading(table, column));
		}
		json_close(out, ']');
	}
	return put_rows(out, table, table->width, fault);
}

bool fill_status(struct buffer *out, const struct table *table, struct fault *fault) {
	if (table->width != 2 && table_row_count(table)) {
		return fault_at(fault, 0,
		                "a status needs two columns, a name and a value, and this has %zu%s",
		                table->width, table->width > 2 ? ": choose them with pick=NAME,VALUE" : "");
	}
	for (size_t row = 0; row < table_row_count(table); row++) {
		if (!*table_cell(table, row, 0)) {
			return fault_at(fault, table_line(table, row), "this row has no name");
		}
	}
	return put_rows(out, table, 2, fault);
}

void fill_log(struct buffer *out, const struct table *table) {
	struct buffer line = {0};
	size_t count = table_row_count(table);
	json_open(out, "values", '[');
	for (size_t row = count - MIN(count, LIMIT_HISTORY); row < count && !out->failed; row++) {
		buffer_truncate(&line, 0);
		for (size_t column = 0; column < table->width; column++) {
			const char *cell = table_cell(table, row, column);
			buffer_append_text(&line, line.length && *cell ? "  " : "");
			buffer_append_text(&line, cell);
		}
		buffer_append(&line, "", 1);
		out->failed |= line.failed;
		json_put_string(out, NULL, line.failed ? "" : line.data);
	}
	json_close(out, ']');
	buffer_finish(&line);
}

bool fill_value(struct buffer *out, const struct table *table, const char *key, bool is_text,
                struct fault *fault) {
	size_t rows = table_row_count(table);
	if (rows > 1) {
		return fault_at(fault, 0, "it has %zu rows, and this shows one value: keep only that row",
		                rows);
	}
	if (rows && table->width > 1) {
		return fault_at(
			fault, 0, "it has %zu columns, and this shows one value: choose it, as with pick=%.60s",
			table->width, table->first_row ? table_heading(table, table->width - 1) : "1");
	}
	const char *cell = rows ? table_cell(table, 0, 0) : "";
	double number;
	if (!is_text && !*cell) {
		json_put_null(out, key);
	} else if (!is_text && table->holds_numbers && number_parse(cell, NULL, &number, NULL)) {
		json_put_number(out, key, number);
	} else {
		json_put_string(out, key, cell);
	}
	return true;
}
