#include <ctype.h>
#include <string.h>

#include "client/data/parsers/split.h"
#include "protocol/words.h"

struct splitter {
	struct grid *grid;
	struct text_line text;
	char separator;
};

static bool ends_cell(const struct splitter *splitter, char c) {
	return !c || c == '\n' || c == splitter->separator;
}

static bool is_padding(const struct splitter *splitter, char c) {
	return (c == ' ' || c == '\t') && c != splitter->separator;
}

static const char *skip_padding(const struct splitter *splitter, const char *at) {
	while (is_padding(splitter, *at)) {
		at++;
	}
	return at;
}

/* Two quotes together stand for one. */
static const char *find_closing_quote(const char *at) {
	while ((at = strchr(at + 1, '"')) && at[1] == '"') {
		at++;
	}
	return at;
}

static void take_quoted(struct splitter *splitter, const char *opening, const char *closing) {
	for (const char *at = opening + 1; at < closing; at += *at == '"' ? 2 : 1) {
		grid_append(splitter->grid, at, 1);
		splitter->text.line += *at == '\n';
	}
	splitter->text.at = skip_padding(splitter, closing + 1);
}

static void take_plain(struct splitter *splitter, const char *start) {
	const char *end = start;
	while (!ends_cell(splitter, *end)) {
		end++;
	}
	splitter->text.at = end;
	while (end > start && is_padding(splitter, end[-1])) {
		end--;
	}
	grid_append(splitter->grid, start, end - start);
}

static bool take_cell(struct splitter *splitter, struct fault *fault) {
	const char *start = skip_padding(splitter, splitter->text.at);
	const char *closing = *start == '"' ? find_closing_quote(start) : NULL;
	if (closing && ends_cell(splitter, *skip_padding(splitter, closing + 1))) {
		take_quoted(splitter, start, closing);
		return true;
	}
	take_plain(splitter, start);
	/* A cell may well begin with a quotation, as in: "Tosca" tonight. */
	if (*start != '"' || splitter->separator == '\t' || (closing && closing < splitter->text.at)) {
		return true;
	}
	fault_at(fault, splitter->text.line,
	         "the quote that opens the cell %.*s is not closed at a cell's end; inside "
	         "quotes, write a quote as \"\"",
	         (int)MIN(splitter->text.at - start, 24), start);
	return fault_brief(fault, "a quote is not closed");
}

bool split_separated(struct grid *grid, struct text_line text, char separator,
                     struct fault *fault) {
	struct splitter splitter = {grid, text, separator};
	while (*splitter.text.at) {
		unsigned long line = splitter.text.line;
		char next;
		do {
			if (!take_cell(&splitter, fault)) {
				return false;
			}
			grid_end_cell(grid);
			next = *splitter.text.at;
			splitter.text.at += next != '\0';
		} while (next == separator);
		grid_end_row(grid, line);
		splitter.text.line++;
	}
	return true;
}

/* How many lines have that character outside quotes. Between digits, a comma may not count. */
static size_t count_lines_with(const char *text, char separator, bool counts_decimal_commas) {
	size_t count = 0;
	bool quoted = false, seen = false;
	for (const char *at = text; *at; at++) {
		quoted ^= *at == '"';
		bool is_decimal_comma = *at == ',' && at > text && isdigit((unsigned char)at[-1]) &&
		                        isdigit((unsigned char)at[1]);
		bool found = !quoted && *at == separator && (counts_decimal_commas || !is_decimal_comma);
		count += found && !seen;
		seen = *at != '\n' && (seen || found);
	}
	return count;
}

static const struct alternative {
	char separator;
	const char *plural, *option;
} alternatives[] = {
	{'\t', "tabs", "format=tsv"},
	{';', "semicolons", "separator=';'"},
	{',', "commas", "format=csv"},
	{'|', "bars", "separator='|'"},
};

/* The other separators that most lines have, and more lines than have the expected one. */
struct rivals {
	const struct alternative *first;
	int count;
	bool is_tie; /* The expected one is in every line too. */
};

static struct rivals find_rivals(const char *text, char separator) {
	size_t lines = 0, own = count_lines_with(text, separator, false);
	for (const char *at = words_skip_space(text); *at; at = words_skip_space(strchrnul(at, '\n'))) {
		lines++;
	}
	struct rivals rivals = {0};
	for (size_t i = 0; i < ARRAY_LENGTH(alternatives); i++) {
		const struct alternative *other = &alternatives[i];
		if (other->separator == separator || (separator == ' ' && other->separator == '\t')) {
			continue;
		}
		size_t count = count_lines_with(text, other->separator, true);
		/* Commas are common in text, so one in every line proves less than a semicolon does. */
		bool wins_tie = separator == ',' && count == lines && lines > 1;
		if ((count > own || wins_tie) && count * 2 > lines) {
			rivals.first = rivals.first ? rivals.first : other;
			rivals.count++;
			rivals.is_tie |= count <= own;
		}
	}
	return rivals;
}

/* Read with the wrong separator, a table would come out as one column, or cut at decimal commas. */
bool split_check_separator(struct text_line text, char separator, struct fault *fault) {
	const struct alternative *other = find_rivals(text.at, separator).first;
	if (!other) {
		return true;
	}
	fault_at(fault, 0,
	         "its cells seem to be separated by %s: give %s, or if they are not, the separator "
	         "that they have",
	         other->plural, other->option);
	return fault_brief(fault, "its separator is in doubt");
}

/* Whether all rows have the same number of cells, and more than one, but for titles above them. */
static bool fits(struct text_line text, char separator) {
	struct grid grid = {.keeps_empty_ends = true};
	bool is_even = split_separated(&grid, text, separator, &(struct fault){0});
	size_t width = 1;
	for (size_t row = 0; is_even && row < grid_row_count(&grid); row++) {
		is_even = width == 1 || grid_row(&grid, row)->cell_count == width;
		width = grid_row(&grid, row)->cell_count;
	}
	grid_finish(&grid);
	return is_even && width > 1;
}

bool split_find_separator(struct text_line text, char *separator, struct fault *fault) {
	struct rivals rivals = find_rivals(text.at, *separator);
	if (!rivals.count) {
		return true;
	}
	/* A list such as "a|b" in one column of each row leaves the header without that character. */
	char found = rivals.first->separator;
	const char *first = strchr(text.at, found),
			   *line_start = memrchr(text.at, '\n', first - text.at);
	bool heads = !line_start || !memchr(text.at, *separator, line_start - text.at);
	bool own_fits = (rivals.is_tie || !heads) && fits(text, *separator);
	if (own_fits && !heads) {
		return true;
	}
	bool is_clear = rivals.count == 1 && !rivals.is_tie && heads;
	if (is_clear || (!own_fits && fits(text, found))) {
		*separator = found;
		return true;
	}
	return split_check_separator(text, *separator, fault);
}
