#include "client/table.h"

#include <string.h>

#include "client/input.h"
#include "client/table_split.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

/* In place of a separator, for format=words. */
#define WORDS '\0'

/* What a table may be parted by, and how to say so. */
static const struct alternative {
	char separator;
	const char *plural, *option;
} alternatives[] = {
	{'\t', "tabs", "format=tsv"},
	{';', "semicolons", "separator=';'"},
	{',', "commas", "format=csv"},
	{'|', "bars", "separator='|'"},
};

const char **table_find_option(struct table_options *options, const char *name) {
	if (strcmp(name, "format") == 0) {
		return &options->format;
	}
	if (strcmp(name, "separator") == 0) {
		return &options->separator;
	}
	return strcmp(name, "skip") == 0 ? &options->skip : NULL;
}

bool table_has_options(const struct table_options *options) {
	return options->format || options->separator || options->skip;
}

static bool parse_separator(const char *text, char *separator, struct fault *fault) {
	bool tab = words_equal(text, "tab") || strcmp(text, "\\t") == 0;
	*separator = tab ? '\t' : *text;
	return tab || (*text && !text[1] && !(*text & 0x80) && !strchr("\"\r\n", *text)) ||
	       fault_usage(fault, "separator must be one ASCII character or tab, got \"%.40s\"", text);
}

static bool pick_separator(const struct table_options *options, char *separator,
                           struct fault *fault) {
	const char *ending = options->path ? strrchr(options->path, '.') : NULL;
	bool csv = options->separator || (ending && words_equal(ending, ".csv"));
	const char *format = options->format ? options->format : csv ? "csv" : "tsv";
	if (words_equal(format, "words")) {
		*separator = WORDS;
		return !options->separator || fault_usage(fault, "separator goes with format=csv");
	}
	if (!words_equal(format, "csv") && !words_equal(format, "tsv")) {
		return fault_usage(fault, "format must be tsv, csv or words, got \"%.40s\"", format);
	}
	*separator = words_equal(format, "csv") ? ',' : '\t';
	return !options->separator || parse_separator(options->separator, separator, fault);
}

static bool skip_lines(struct table_text *text, const char *skip, struct fault *fault) {
	double count;
	if (!number_parse(skip, NULL, &count, NULL) || count < 0 || count > LIMIT_LINE_BYTES ||
	    count != (long)count) {
		return fault_usage(fault, "skip must be a number of lines, got \"%.40s\"", skip);
	}
	for (; text->line <= count && *text->at; text->line++) {
		text->at = strchrnul(text->at, '\n');
		text->at += *text->at != '\0';
	}
	return true;
}

/* Excel's way of naming the separator: a first line of sep=; */
static void take_separator_line(struct table_text *text, char *separator) {
	const char *at = text->at;
	if (strncmp(at, "sep=", 4) == 0 && at[4] && !strchr("\"\n", at[4]) && at[5] == '\n') {
		*separator = at[4];
		text->at += 6;
		text->line++;
	}
}

/* ps cuts long lines in the middle of a character, so this is for spreadsheets alone. */
static bool check_encoding(struct table_text text, struct fault *fault) {
	const char *end = text.at + utf8_valid_length(text.at, strlen(text.at));
	return !*end || fault_at(fault, text.line - 1 + input_line_at(text.at, end),
	                         "not valid UTF-8: save the file as UTF-8, or convert it, as with "
	                         "iconv -f WINDOWS-1252 -t UTF-8");
}

/* How many lines have that character outside quotes. */
static size_t count_lines_with(const char *text, char separator) {
	size_t count = 0;
	for (bool quoted = false, seen = false; *text; text++) {
		quoted ^= *text == '"';
		count += !seen && !quoted && *text == separator;
		seen = *text != '\n' && (seen || (!quoted && *text == separator));
	}
	return count;
}

/* Read with the wrong separator, a table would come out as one column, or cut at decimal commas. */
static bool check_separator(struct table_text text, char separator, struct fault *fault) {
	size_t lines = 0, parted = count_lines_with(text.at, separator);
	for (const char *at = words_skip_space(text.at); *at;
	     at = words_skip_space(strchrnul(at, '\n'))) {
		lines++;
	}
	for (size_t i = 0; i < ARRAY_LENGTH(alternatives); i++) {
		const struct alternative *other = &alternatives[i];
		size_t count = count_lines_with(text.at, other->separator);
		bool is_space = separator == ' ' && other->separator == '\t';
		if (count > parted && count * 2 > lines && !is_space) {
			return fault_at(fault, 0,
			                "its cells seem to be parted by %s: give %s, or if they are not, the "
			                "separator that they have",
			                other->plural, other->option);
		}
	}
	return true;
}

/* Titles are the rows of one cell that stand above a wider one. */
static size_t count_titles(const struct grid *grid) {
	for (size_t row = 0; row < grid_row_count(grid); row++) {
		if (grid_row(grid, row)->cell_count > 1) {
			return row;
		}
	}
	return 0;
}

/* Rows are filled out to the same width, so that a short one's cells are plainly blank. */
static void put_row(struct buffer *out, const char *key, const struct grid *grid, size_t row,
                    size_t width) {
	json_open(out, key, '[');
	for (size_t column = 0; column < width; column++) {
		json_put_string(out, NULL, grid_cell(grid, row, column));
	}
	json_close(out, ']');
}

static bool put_grid(struct buffer *out, const struct grid *grid, size_t first, bool has_header,
                     struct fault *fault) {
	size_t rows = grid_row_count(grid), width = 0;
	if (first == rows) {
		return fault_at(fault, 0, "it has no rows: did the command before this one fail?");
	}
	if (rows - first - has_header > LIMIT_HISTORY) {
		return fault_at(fault, 0, "it is past the limit of %d rows: shorten it with head",
		                LIMIT_HISTORY);
	}
	for (size_t row = first; row < rows; row++) {
		if ((width = MAX(width, grid_row(grid, row)->cell_count)) > LIMIT_CELLS) {
			return fault_at(fault, grid_row(grid, row)->line,
			                "%zu cells are past the limit of %d in a row", width, LIMIT_CELLS);
		}
	}
	if (has_header) {
		put_row(out, "columns", grid, first++, width);
	}
	json_open(out, "rows", '[');
	for (size_t row = first; row < rows; row++) {
		put_row(out, NULL, grid, row, width);
	}
	json_close(out, ']');
	return true;
}

/* With no format given, what ps or df printed would pass for TSV of one column. */
static bool check_not_aligned(struct table_text text, struct fault *fault) {
	return strchr(text.at, '\t') || !strstr(words_skip_space(text.at), "  ") ||
	       fault_at(fault, 0,
	                "it has no tabs, and its columns seem to be lined up with spaces: give "
	                "format=words, or format=tsv if it is one column");
}

static bool split(struct grid *grid, struct table_text text, char separator,
                  const struct table_options *options, struct fault *fault) {
	if (separator == WORDS) {
		return check_separator(text, ' ', fault) &&
		       table_split_words(grid, text, options->given_columns, fault);
	}
	take_separator_line(&text, &separator);
	return check_encoding(text, fault) &&
	       (options->separator || check_separator(text, separator, fault)) &&
	       (options->format || separator != '\t' || check_not_aligned(text, fault)) &&
	       table_split_separated(grid, text, separator, fault);
}

/* Tools that line up columns often colour them too, and a colour's code would count as a word. */
static void remove_color_codes(char *text) {
	char *to = text;
	while (*text) {
		size_t length = strncmp(text, "\033[", 2) == 0 ? 2 + strspn(text + 2, "0123456789;:") : 0;
		if (length && (text[length] == 'm' || text[length] == 'K')) {
			text += length + 1;
		} else {
			*to++ = *text++;
		}
	}
	*to = '\0';
}

static bool read_text(struct buffer *out, char *start, const struct table_options *options,
                      struct fault *fault) {
	bool has_header = !options->given_columns;
	struct table_text text = {start, 1, has_header, has_header && !options->skip};
	char separator = WORDS;
	if (!pick_separator(options, &separator, fault)) {
		return false;
	}
	if (separator == WORDS) {
		remove_color_codes(start);
	}
	if (options->skip && !skip_lines(&text, options->skip, fault)) {
		return false;
	}
	struct grid grid = {0};
	bool valid =
		split(&grid, text, separator, options, fault) &&
		(!grid_failed(&grid) || fault_no_memory(fault)) &&
		put_grid(out, &grid, text.may_have_title ? count_titles(&grid) : 0, has_header, fault);
	grid_finish(&grid);
	return valid;
}

bool table_read(struct buffer *out, const char *data, size_t bytes,
                const struct table_options *options, struct fault *fault) {
	struct buffer text = {0};
	bool valid =
		input_as_text(&text, data, bytes, fault) && read_text(out, text.data, options, fault);
	buffer_finish(&text);
	return valid;
}
