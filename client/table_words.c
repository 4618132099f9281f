#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "client/table_split.h"
#include "protocol/number.h"

#define BLANK " \t"
#define SPACE " \t\n"

static const char *skip_blanks(const char *at) {
	return at + strspn(at, BLANK);
}

static const char *word_end(const char *word) {
	return word + strcspn(word, SPACE);
}

static bool ends_line(const char *at) {
	return !*at || *at == '\n';
}

#define for_each_word(word, line)                                  \
	for (const char *(word) = skip_blanks(line); !ends_line(word); \
	     (word) = skip_blanks(word_end(word)))

static size_t count_words(const char *line) {
	size_t count = 0;
	for_each_word(word, line) {
		count++;
	}
	return count;
}

static bool has_number(const char *line) {
	for_each_word(word, line) {
		const char *end = word;
		double number;
		/* One more character allows for a unit, as in 93% and 1.5G. */
		if (number_scan(&end, &number) && word_end(word) - end <= 1) {
			return true;
		}
	}
	return false;
}

static struct table_text skip_blank_lines(struct table_text text) {
	while (*skip_blanks(text.at) == '\n') {
		text.at = skip_blanks(text.at) + 1;
		text.line++;
	}
	text.at = *skip_blanks(text.at) ? text.at : skip_blanks(text.at);
	return text;
}

/* The next line that has words. At the end, `at` is "". */
static struct table_text next_line(struct table_text text) {
	text.at = strchrnul(text.at, '\n');
	return skip_blank_lines(text);
}

/* What the rows under a header tell about it. */
struct survey {
	size_t rows, fewest_words, most_words;
	size_t first_column_end; /* The furthest that a row's first word reaches. */
};

static struct survey survey_rows(struct table_text row) {
	struct survey survey = {.fewest_words = SIZE_MAX};
	for (; *row.at; row = next_line(row), survey.rows++) {
		size_t words = count_words(row.at), end = word_end(skip_blanks(row.at)) - row.at;
		survey.fewest_words = MIN(survey.fewest_words, words);
		survey.most_words = MAX(survey.most_words, words);
		survey.first_column_end = MAX(survey.first_column_end, end);
	}
	return survey;
}

/*
 * Whether a word is the rest of the heading before it, as in df's "Mounted on" and its
 * translations. `spare` is how many more words the header has than the shortest row.
 */
static bool continues_heading(const char *header, const char *word, size_t spare) {
	if (word == header || word[-1] != ' ' || isspace((unsigned char)word[-2])) {
		return false;
	}
	return (word - header >= 8 && strncmp(word - 8, "Mounted on", 10) == 0) ||
	       (spare && isupper((unsigned char)*header) && islower((unsigned char)*word));
}

/* Returns the number of columns. */
static size_t take_header(struct grid *grid, struct table_text header, struct survey survey) {
	const char *first = skip_blanks(header.at);
	size_t words = count_words(first), columns = 1;
	size_t spare = words - MIN(words, survey.fewest_words);
	/* free leaves the corner above its rows' names empty. */
	if (survey.most_words > words && survey.first_column_end < (size_t)(first - header.at)) {
		grid_end_cell(grid);
		columns++;
	}
	for_each_word(word, first) {
		if (continues_heading(first, word, spare)) {
			grid_append(grid, " ", 1);
			spare -= spare > 0;
		} else if (word != first) {
			grid_end_cell(grid);
			columns++;
		}
		grid_append(grid, word, word_end(word) - word);
	}
	grid_end_cell(grid);
	grid_end_row(grid, header.line);
	return columns;
}

static void take_cells(struct grid *grid, const char *line, size_t columns) {
	for (const char *word = skip_blanks(line); columns && !ends_line(word); columns--) {
		const char *end = columns == 1 ? strchrnul(word, '\n') : word_end(word);
		const char *next = skip_blanks(end);
		while (end[-1] == ' ' || end[-1] == '\t') {
			end--;
		}
		grid_append(grid, word, end - word);
		grid_end_cell(grid);
		word = next;
	}
}

/* Some df's put a long device's name on a line of its own, and indent the rest of its row. */
static bool is_wrapped(struct table_text row, struct table_text next, size_t columns) {
	return columns > 2 && next.line == row.line + 1 && *next.at == ' ' && *row.at != ' ' &&
	       count_words(row.at) == 1 && count_words(next.at) == columns - 1;
}

static void take_rows(struct grid *grid, struct table_text row, size_t columns) {
	while (*row.at) {
		struct table_text next = next_line(row);
		take_cells(grid, row.at, columns);
		if (is_wrapped(row, next, columns)) {
			take_cells(grid, next.at, columns - 1);
			next = next_line(next);
		}
		grid_end_row(grid, row.line);
		row = next;
	}
}

/* Whether a line stands above what looks like a header: words with numbers under them. */
static bool is_above_header(struct table_text line) {
	struct table_text second = next_line(line), third = next_line(second);
	return count_words(second.at) > 1 && !has_number(second.at) && has_number(third.at) &&
	       (count_words(second.at) != count_words(line.at) || second.line > line.line + 1);
}

/* Titles are prose. Headings are lined up with their columns, or in capitals. */
static bool is_plainly_header(const char *line) {
	bool lined_up = false, capitals = true;
	for (const char *at = skip_blanks(line); !ends_line(at); at++) {
		lined_up |= (*at == '\t' || strncmp(at, "  ", 2) == 0) && !ends_line(skip_blanks(at));
		capitals &= !islower((unsigned char)*at);
	}
	return (lined_up || capitals) && !has_number(line);
}

static bool refuse_header(struct table_text header, const char *why, struct fault *fault) {
	return fault_at(fault, header.line,
	                "this may be a title and not the header, since %s: give skip=N for the lines "
	                "above the header, or skip=%lu if this is it",
	                why, header.line - 1);
}

bool table_split_words(struct grid *grid, struct table_text text, size_t columns,
                       struct fault *fault) {
	text = skip_blank_lines(text);
	if (!text.has_header || !*text.at) {
		take_rows(grid, text, columns);
		return true;
	}
	/* A blank line under it settles the matter. */
	if (text.may_have_title && is_above_header(text) && next_line(text).line > text.line + 1) {
		text = next_line(text);
	}
	bool in_doubt = text.may_have_title && !is_plainly_header(text.at);
	if (in_doubt && is_above_header(text)) {
		return refuse_header(text, "the next line looks like one", fault);
	}
	struct survey survey = survey_rows(next_line(text));
	columns = take_header(grid, text, survey);
	bool fits_rows = survey.fewest_words == columns && survey.most_words == columns;
	if (in_doubt && has_number(text.at) && !fits_rows) {
		return refuse_header(text, "it has numbers", fault);
	}
	if (text.may_have_title && survey.rows && survey.most_words + 1 < columns) {
		return refuse_header(text, "it has more words than any row", fault);
	}
	take_rows(grid, next_line(text), columns);
	return true;
}
