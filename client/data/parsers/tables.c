/* The formats that are rows of cells: csv, tsv and words. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/data/encoding.h"
#include "client/data/names.h"
#include "client/data/parser.h"
#include "client/data/parsers/lines.h"
#include "protocol/ansi.h"
#include "protocol/words.h"

/* More than a table can show, since pick= may choose among them. */
#define MAX_KEYS 1024

struct reader {
	const struct data_request *request;
	struct text_line text;
	char separator; /* A space for words. */
	bool is_named;  /* The user or the text named the separator, so it is not in doubt. */
	bool is_unsaid; /* Nothing named the format. */
	struct grid grid;
	bool marks_header; /* The text itself shows that its first row is a header. */
	struct fault *fault;
};

/* Excel's way of naming the separator: a first line of sep=; */
static void take_separator_line(struct reader *reader) {
	const char *at = reader->text.at;
	if (strncmp(at, "sep=", 4) == 0 && at[4] && !strchr("\"\n", at[4]) && at[5] == '\n') {
		reader->separator = at[4];
		reader->is_named = true;
		reader->text = line_next(reader->text);
	}
}

/* With no format given, what ps or df printed would pass for TSV of one column. */
static bool check_is_tsv(const struct reader *reader) {
	const char *text = reader->text.at;
	return strchr(text, '\t') || !strstr(words_skip_space(text), "  ") ||
	       fault_at(reader->fault, 0,
	                "it has no tabs, and its columns seem to be lined up with spaces: give "
	                "format=words, or format=tsv if it is one column") ||
	       fault_brief(reader->fault, "its format is in doubt");
}

static bool check_not_json(const struct reader *reader) {
	const char *start = words_skip_space(reader->text.at);
	start = *start == '[' ? words_skip_space(start + 1) : start;
	return *start != '{' || *words_skip_space(start + 1) != '"' ||
	       fault_at(reader->fault, 0,
	                "it seems to be JSON: give format=json, or format=prometheus");
}

static bool settle_separator(struct reader *reader) {
	if (reader->separator == ',') {
		return split_find_separator(reader->text, &reader->separator, reader->fault);
	}
	return split_check_separator(reader->text, reader->separator, reader->fault) &&
	       (!reader->is_unsaid || check_is_tsv(reader));
}

static bool read_separated(struct reader *reader) {
	take_separator_line(reader);
	return encoding_check_utf8(reader->text.at, reader->text.line, reader->fault) &&
	       (reader->is_named || settle_separator(reader)) &&
	       split_separated(&reader->grid, reader->text, reader->separator, reader->fault);
}

/* ps cuts long lines in the middle of a character, so the encoding is not checked. */
static bool read_words(struct reader *reader) {
	const struct data_request *request = reader->request;
	const char *first = line_first_row(reader->text).at;
	struct words_layout layout = {
		.has_header = request->header == HEADER_UNKNOWN
	                      ? !line_has_number(first) && !line_has_address(first)
	                      : request->header != HEADER_ABSENT,
		.may_have_title = !request->options.skip,
		.columns = request->column_count ? request->column_count : LIMIT_CELLS,
	};
	return split_check_separator(reader->text, ' ', reader->fault) &&
	       split_words(&reader->grid, reader->text, layout, reader->fault);
}

/* A table that was printed for people may have colours, rules and a footer. */
static bool read_printed(struct reader *reader, bool as_words) {
	char *text = strdup(reader->text.at);
	if (!text) {
		return fault_no_memory(reader->fault);
	}
	reader->text.at = text;
	ansi_strip(text, strlen(text) + 1, text);
	bool valid;
	if (split_is_ruled(reader->text)) {
		valid = split_ruled(&reader->grid, reader->text, &reader->marks_header, reader->fault);
	} else if (as_words) {
		line_restore_spaces(text);
		line_cut_footer(text);
		valid = read_words(reader);
	} else {
		valid = read_separated(reader);
	}
	free(text);
	return valid;
}

static bool read_grid(struct reader *reader) {
	if (!reader->request->options.format && !check_not_json(reader)) {
		return false;
	}
	if (reader->is_unsaid && !strchr(reader->text.at, '\t')) {
		return read_printed(reader, reader->request->fallback == FALLBACK_TABS_OR_WORDS);
	}
	bool is_words = reader->separator == ' ' && !reader->is_named;
	return is_words || reader->separator == '|' ? read_printed(reader, is_words)
	                                            : read_separated(reader);
}

/* InfluxDB puts such rows above the header of each of its tables. */
static bool is_annotation(const struct grid *grid, size_t row) {
	return name_is_any_of(grid_cell(grid, row, 0),
	                      (const char *[]){"#group", "#datatype", "#default", NULL});
}

/* Without annotations, InfluxDB repeats this row for each of its tables. */
static bool is_influx_header(const struct grid *grid, size_t row) {
	return strcmp(grid_cell(grid, row, 1), "result") == 0 &&
	       strcmp(grid_cell(grid, row, 2), "table") == 0;
}

static bool are_rows_equal(const struct grid *grid, size_t row, size_t other) {
	size_t count = grid_row(grid, row)->cell_count, column = 0;
	while (column < count &&
	       strcmp(grid_cell(grid, row, column), grid_cell(grid, other, column)) == 0) {
		column++;
	}
	return column == count && count == grid_row(grid, other)->cell_count;
}

static cJSON *make_lists(const struct grid *grid) {
	cJSON *rows = cJSON_CreateArray();
	bool complete = rows;
	for (size_t row = 0; complete && row < grid_row_count(grid); row++) {
		cJSON *cells = cJSON_CreateArray();
		if (!(complete = json_append(rows, cells))) {
			break;
		}
		cells->valueint = (int)grid_row(grid, row)->line;
		for (size_t column = 0; complete && column < grid_row(grid, row)->cell_count; column++) {
			complete = json_append(cells, cJSON_CreateString(grid_cell(grid, row, column)));
		}
	}
	return json_finish(rows, complete);
}

/* A column with no heading goes by its number, which also tells a repeated heading apart. */
static bool add_key(cJSON *keys, const char *heading, size_t column) {
	char numbered[LIMIT_NAME_BYTES + 32];
	snprintf(numbered, sizeof numbered, "%.*s%s%zu", LIMIT_NAME_BYTES, heading, *heading ? " " : "",
	         column + 1);
	return cJSON_AddNullToObject(keys,
	                             *heading && !json_member(keys, heading) ? heading : numbered);
}

/* Appends a row, with a member for each of `keys`. */
static bool add_object(cJSON *rows, const cJSON *keys, const struct grid *grid, size_t row) {
	cJSON *object = cJSON_CreateObject();
	if (!json_append(rows, object)) {
		return false;
	}
	object->valueint = (int)grid_row(grid, row)->line;
	size_t column = 0;
	for (const cJSON *key = keys->child; key; key = key->next) {
		if (!cJSON_AddStringToObject(object, key->string, grid_cell(grid, row, column++))) {
			return false;
		}
	}
	return true;
}

/* The rows from `first` to before `end`, of which the first is their header. */
static bool add_objects(cJSON *rows, const struct grid *grid, size_t first, size_t end,
                        size_t width) {
	bool is_influx = is_influx_header(grid, first);
	cJSON *keys = cJSON_CreateObject();
	bool complete = keys;
	for (size_t column = 0; complete && column < width; column++) {
		complete = add_key(keys, grid_cell(grid, first, column), column);
	}
	for (size_t row = first + 1; complete && row < end; row++) {
		complete =
			(is_influx && are_rows_equal(grid, row, first)) || add_object(rows, keys, grid, row);
	}
	cJSON_Delete(keys);
	return complete;
}

static cJSON *make_objects(const struct reader *reader) {
	const struct grid *grid = &reader->grid;
	size_t count = grid_row_count(grid), width = 0;
	for (size_t row = 0; row < count; row++) {
		width = MAX(width, grid_row(grid, row)->cell_count);
	}
	if (width > MAX_KEYS || width * count > DATA_MAX_VALUES) {
		data_refuse_size(reader->fault);
		return NULL;
	}
	cJSON *rows = cJSON_CreateArray();
	bool complete = rows, is_annotated = is_annotation(grid, grid_count_titles(grid));
	size_t first =
		reader->request->options.skip || reader->marks_header ? 0 : grid_count_titles(grid);
	for (size_t end; complete && first < count; first = end) {
		for (end = first; end < count && !(is_annotated && is_annotation(grid, end));) {
			end++;
		}
		complete = end == first || add_objects(rows, grid, first, end, width);
		end += end == first;
	}
	return data_complete(rows, complete, reader->fault);
}

static cJSON *make_data(const struct reader *reader) {
	const struct grid *grid = &reader->grid;
	enum header header = reader->request->header;
	if (grid_failed(grid)) {
		return data_complete(NULL, false, reader->fault);
	}
	if (!grid_row_count(grid)) {
		fault_at(reader->fault, 0, "it has no rows: did the command before this one fail?");
		return NULL;
	}
	size_t first = grid_count_titles(grid);
	if (header == HEADER_GIVES_KEYS || is_annotation(grid, first) ||
	    is_influx_header(grid, first) || (reader->marks_header && header != HEADER_PRESENT)) {
		return make_objects(reader);
	}
	if (grid->cells.length / sizeof(struct grid_cell) + grid_row_count(grid) > DATA_MAX_VALUES) {
		data_refuse_size(reader->fault);
		return NULL;
	}
	return data_complete(make_lists(grid), true, reader->fault);
}

static cJSON *parse(struct reader reader) {
	const struct read_options *options = &reader.request->options;
	reader.is_named = options->separator;
	bool valid = read_options_separator(options, &reader.separator, reader.fault) &&
	             (!*words_skip_space(reader.text.at) || read_grid(&reader));
	cJSON *data = valid ? make_data(&reader) : NULL;
	grid_finish(&reader.grid);
	return data;
}

cJSON *csv_parse(const struct data_request *request, struct text_line text, struct fault *fault) {
	return parse((struct reader){request, text, ',', .fault = fault});
}

cJSON *tsv_parse(const struct data_request *request, struct text_line text, struct fault *fault) {
	return parse((struct reader){request, text, '\t', .fault = fault});
}

cJSON *words_parse(const struct data_request *request, struct text_line text, struct fault *fault) {
	return parse((struct reader){request, text, ' ', .fault = fault});
}

cJSON *unnamed_table_parse(const struct data_request *request, struct text_line text,
                           struct fault *fault) {
	return parse((struct reader){request, text, '\t', .is_unsaid = true, .fault = fault});
}
