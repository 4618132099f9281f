#include "client/data/table.h"

#include <ctype.h>
#include <string.h>

#include "client/command/input.h"
#include "client/data/columns.h"
#include "client/data/lines.h"
#include "protocol/ansi.h"
#include "protocol/number.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

enum format {
	FORMAT_TSV,
	FORMAT_CSV,
	FORMAT_WORDS,
	FORMAT_JSON,
	FORMAT_PROMETHEUS,
	FORMAT_UNSAID,
};

const char *const table_format_names[] = {"tsv", "csv", "words", "json", "prometheus", NULL};

struct reader {
	const struct table_request *request;
	enum format format;
	char separator;
	struct table_names picks, labels;
	struct buffer pick_text, label_text; /* What those point into. */
};

const char **table_find_option(struct table_options *options, const char *name) {
	return strcmp(name, "format") == 0      ? &options->format
	       : strcmp(name, "separator") == 0 ? &options->separator
	       : strcmp(name, "skip") == 0      ? &options->skip
	       : strcmp(name, "pick") == 0      ? &options->pick
	       : strcmp(name, "by") == 0        ? &options->by
	                                        : NULL;
}

bool table_has_options(const struct table_options *options) {
	return options->format || options->separator || options->skip || options->pick || options->by;
}

static enum format format_of_path(const char *path) {
	const char *dot = path ? strrchr(path, '.') : NULL, *ending = dot ? dot + 1 : "";
	return words_equal(ending, "csv")                                    ? FORMAT_CSV
	       : words_equal(ending, "tsv")                                  ? FORMAT_TSV
	       : words_equal(ending, "json") || words_equal(ending, "jsonl") ? FORMAT_JSON
	                                                                     : FORMAT_UNSAID;
}

bool table_path_has_format(const char *path) {
	return format_of_path(path) != FORMAT_UNSAID;
}

static bool parse_format(struct reader *reader, struct fault *fault) {
	const struct table_options *options = &reader->request->options;
	reader->format = options->by          ? FORMAT_PROMETHEUS
	                 : options->separator ? FORMAT_CSV
	                                      : format_of_path(reader->request->path);
	if (options->format) {
		const char *rest = options->format;
		int index = words_take_any(&rest, table_format_names);
		if (index < 0 || *words_skip_space(rest)) {
			return fault_usage(fault,
			                   "format must be tsv, csv, words, json or prometheus, got \"%.40s\"",
			                   options->format);
		}
		reader->format = index;
	}
	if (options->separator && reader->format > FORMAT_CSV) {
		return fault_usage(fault, "separator goes with format=csv");
	}
	return !options->by || reader->format == FORMAT_PROMETHEUS ||
	       fault_usage(fault, "by goes with format=prometheus; pick= chooses columns");
}

static bool parse_separator(struct reader *reader, struct fault *fault) {
	const char *text = reader->request->options.separator;
	if (!text) {
		reader->separator = reader->format == FORMAT_CSV ? ',' : '\t';
		return true;
	}
	bool tab = words_equal(text, "tab") || strcmp(text, "\\t") == 0;
	reader->separator = tab ? '\t' : *text;
	return tab || (*text && !text[1] && !(*text & 0x80) && !strchr("\"\r\n", *text)) ||
	       fault_usage(fault, "separator must be one ASCII character or tab, got \"%.40s\"", text);
}

/* Splits a list at its commas. The names point into `storage`. */
static bool parse_names(struct table_names *names, struct buffer *storage, const char *list,
                        struct fault *fault) {
	buffer_append(storage, list, list ? strlen(list) + 1 : 0);
	for (char *rest = storage->data, *item; (item = strsep(&rest, ","));) {
		if (names->count == LIMIT_CELLS) {
			return fault_usage(fault, "%.20s... has more than %d names", list, LIMIT_CELLS);
		}
		for (char *end = strchr(item, '\0'); end > item && isspace((unsigned char)end[-1]);) {
			*--end = '\0';
		}
		names->items[names->count++] = words_skip_space(item);
	}
	return !storage->failed || fault_no_memory(fault);
}

static bool parse_options(struct reader *reader, struct fault *fault) {
	const struct table_options *options = &reader->request->options;
	return parse_format(reader, fault) && parse_separator(reader, fault) &&
	       parse_names(&reader->picks, &reader->pick_text, options->pick, fault) &&
	       parse_names(&reader->labels, &reader->label_text, options->by, fault);
}

static bool skip_lines(struct text_line *text, const char *skip, struct fault *fault) {
	double count;
	if (!number_parse(skip, NULL, &count, NULL) || count < 0 || count > LIMIT_LINE_BYTES ||
	    count != (long)count) {
		return fault_usage(fault, "skip must be a number of lines, got \"%.40s\"", skip);
	}
	while (text->line <= count && *text->at) {
		*text = line_next(*text);
	}
	return true;
}

/* Excel's way of naming the separator: a first line of sep=; */
static void take_separator_line(struct text_line *text, char *separator) {
	const char *at = text->at;
	if (strncmp(at, "sep=", 4) == 0 && at[4] && !strchr("\"\n", at[4]) && at[5] == '\n') {
		*separator = at[4];
		*text = line_next(*text);
	}
}

/* ps cuts long lines in the middle of a character, so this is for spreadsheets alone. */
static bool check_encoding(struct text_line text, struct fault *fault) {
	const char *end = text.at + utf8_valid_length(text.at, strlen(text.at));
	return !*end || fault_at(fault, text.line - 1 + input_line_at(text.at, end),
	                         "not valid UTF-8: save the file as UTF-8, or convert it, as with "
	                         "iconv -f WINDOWS-1252 -t UTF-8");
}

/* With no format given, what ps or df printed would pass for TSV of one column. */
static bool check_is_tsv(struct text_line text, struct fault *fault) {
	return strchr(text.at, '\t') || !strstr(words_skip_space(text.at), "  ") ||
	       fault_at(fault, 0,
	                "it has no tabs, and its columns seem to be lined up with spaces: give "
	                "format=words, or format=tsv if it is one column");
}

static bool check_not_json(struct text_line text, struct fault *fault) {
	const char *start = words_skip_space(text.at);
	start = *start == '[' ? words_skip_space(start + 1) : start;
	return *start != '{' || *words_skip_space(start + 1) != '"' ||
	       fault_at(fault, 0, "it seems to be JSON: give format=json, or format=prometheus");
}

static bool read_separated(struct table *table, struct text_line text, struct reader *reader,
                           struct fault *fault) {
	const struct table_options *options = &reader->request->options;
	const char *start = text.at;
	take_separator_line(&text, &reader->separator);
	bool is_named = options->separator || text.at != start;
	return check_encoding(text, fault) &&
	       (is_named || split_check_separator(text, reader->separator, fault)) &&
	       (reader->format != FORMAT_UNSAID || is_named || check_is_tsv(text, fault)) &&
	       split_separated(&table->grid, text, reader->separator, fault);
}

static bool read_words(struct table *table, struct text_line text, const struct reader *reader,
                       struct fault *fault) {
	const struct table_request *request = reader->request;
	enum header header = columns_expect_header(request, &reader->picks);
	bool is_pairs = request->use == USE_STATES && !reader->picks.count;
	const char *first = line_first_row(text).at;
	struct words_layout layout = {
		.has_header =
			header == HEADER_PRESENT || (header == HEADER_UNKNOWN && !is_pairs &&
	                                     !line_has_number(first) && !line_has_address(first)),
		.may_have_title = !request->options.skip,
		.columns = LIMIT_CELLS,
	};
	if (is_pairs) {
		layout.columns = 2;
	} else if (request->use == USE_ROWS && request->names.count && !reader->picks.count) {
		layout.columns = request->names.count;
	}
	table->header = header;
	return split_check_separator(text, ' ', fault) &&
	       split_words(&table->grid, text, layout, fault);
}

/* Whether it may be a table that was printed for people, with colours, rules and a footer. */
static bool may_be_printed(struct text_line text, const struct reader *reader) {
	return reader->format == FORMAT_WORDS || reader->separator == '|' ||
	       (reader->format == FORMAT_UNSAID && !strchr(text.at, '\t'));
}

/* `start` is the text's own memory, which this may change. */
static bool split(struct table *table, char *start, struct text_line text, struct reader *reader,
                  struct fault *fault) {
	if (reader->format == FORMAT_JSON) {
		return split_json(table, text, fault);
	}
	if (!reader->request->options.format && !check_not_json(text, fault)) {
		return false;
	}
	if (!may_be_printed(text, reader)) {
		return read_separated(table, text, reader, fault);
	}
	ansi_strip(start, strlen(start) + 1, start);
	if (split_is_ruled(text)) {
		return split_ruled(table, text, fault);
	}
	if (reader->format == FORMAT_WORDS ||
	    (reader->format == FORMAT_UNSAID && reader->request->use != USE_ROWS)) {
		line_restore_spaces(start);
		line_cut_footer(start);
		return read_words(table, text, reader, fault);
	}
	return read_separated(table, text, reader, fault);
}

static bool read_text(struct table *table, char *start, struct reader *reader,
                      struct fault *fault) {
	const char *skip = reader->request->options.skip;
	struct text_line text = {start, 1};
	line_blank_fences(start);
	if (skip && !skip_lines(&text, skip, fault)) {
		return false;
	}
	bool is_blank = !*words_skip_space(text.at);
	if (!is_blank && !split(table, start + (text.at - start), text, reader, fault)) {
		return false;
	}
	if (grid_failed(&table->grid)) {
		return fault_no_memory(fault);
	}
	/* An empty list of JSON is an answer, and an empty text is not. */
	if (is_blank || (!grid_row_count(&table->grid) && reader->format != FORMAT_JSON)) {
		return fault_at(fault, 0, "it has no rows: did the command before this one fail?");
	}
	return columns_choose(table, reader->request, &reader->picks, fault);
}

bool table_read(struct table *table, const char *data, size_t bytes,
                const struct table_request *request, struct fault *fault) {
	struct reader reader = {request};
	struct buffer text = {0};
	*table = (struct table){.header = HEADER_UNKNOWN};
	bool valid = parse_options(&reader, fault) && input_as_text(&text, data, bytes, fault) &&
	             read_text(table, text.data, &reader, fault);
	buffer_finish(&text);
	buffer_finish(&reader.pick_text);
	buffer_finish(&reader.label_text);
	return valid;
}

void table_finish(struct table *table) {
	grid_finish(&table->grid);
}

size_t table_row_count(const struct table *table) {
	return grid_row_count(&table->grid) - table->first_row;
}

unsigned long table_line(const struct table *table, size_t row) {
	return grid_row(&table->grid, table->first_row + row)->line;
}

const char *table_cell(const struct table *table, size_t row, size_t column) {
	return grid_cell(&table->grid, table->first_row + row,
	                 column < table->width ? table->columns[column] : NO_COLUMN);
}

const char *table_time(const struct table *table, size_t row) {
	return grid_cell(&table->grid, table->first_row + row, table->time_column);
}

const char *table_heading(const struct table *table, size_t column) {
	return table->first_row ? grid_cell(&table->grid, table->first_row - 1, table->columns[column])
	                        : "";
}
