#include <string.h>

#include "client/table_split.h"

struct splitter {
	struct grid *grid;
	struct table_text text;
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

bool table_split_separated(struct grid *grid, struct table_text text, char separator,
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
