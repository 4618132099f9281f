#include <ctype.h>
#include <string.h>

#include "client/data/split.h"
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
	return fault_at(fault, splitter->text.line,
	                "the quote that opens the cell %.*s is not closed at a cell's end; inside "
	                "quotes, write a quote as \"\"",
	                (int)MIN(splitter->text.at - start, 24), start);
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

/* Read with the wrong separator, a table would come out as one column, or cut at decimal commas. */
bool split_check_separator(struct text_line text, char separator, struct fault *fault) {
	static const struct alternative {
		char separator;
		const char *plural, *option;
	} alternatives[] = {
		{'\t', "tabs", "format=tsv"},
		{';', "semicolons", "separator=';'"},
		{',', "commas", "format=csv"},
		{'|', "bars", "separator='|'"},
	};
	size_t lines = 0, own = count_lines_with(text.at, separator, false);
	for (const char *at = words_skip_space(text.at); *at;
	     at = words_skip_space(strchrnul(at, '\n'))) {
		lines++;
	}
	for (size_t i = 0; i < ARRAY_LENGTH(alternatives); i++) {
		const struct alternative *other = &alternatives[i];
		if (other->separator == separator || (separator == ' ' && other->separator == '\t')) {
			continue;
		}
		size_t count = count_lines_with(text.at, other->separator, true);
		/* Commas are common in text, so one in every line proves less than a semicolon does. */
		bool wins_tie = separator == ',' && count == lines && lines > 1;
		if ((count > own || wins_tie) && count * 2 > lines) {
			return fault_at(
				fault, 0,
				"its cells seem to be separated by %s: give %s, or if they are not, the "
				"separator that they have",
				other->plural, other->option);
		}
	}
	return true;
}
