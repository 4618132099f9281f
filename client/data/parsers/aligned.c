#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "client/data/parsers/alignment.h"
#include "client/data/parsers/lines.h"

/* A phrase is words that are one space apart. It ends at a wider gap, a tab or the line's end. */
static const char *phrase_end(const char *phrase) {
	const char *end = line_word_end(phrase);
	while (*end == ' ' && !isspace((unsigned char)end[1]) && end[1]) {
		end = line_word_end(end + 1);
	}
	return end;
}

#define for_each_phrase(phrase, line)                                       \
	for (const char *(phrase) = line_skip_blanks(line); !line_ends(phrase); \
	     (phrase) = line_skip_blanks(phrase_end(phrase)))

static size_t count_phrases(const char *line) {
	size_t count = 0;
	for_each_phrase(phrase, line) {
		count++;
	}
	return count;
}

/* What the rows under a header tell about it. */
struct survey {
	size_t rows, fewest_words, most_words, fewest_phrases, most_phrases;
	size_t first_column_end; /* The furthest that a row's first word reaches. */
	bool is_padded;
};

static struct survey survey_rows(struct text_line row) {
	struct survey survey = {.fewest_words = SIZE_MAX, .fewest_phrases = SIZE_MAX};
	for (; *row.at; row = line_next_row(row), survey.rows++) {
		size_t words = line_count_words(row.at), phrases = count_phrases(row.at);
		size_t end = line_word_end(line_skip_blanks(row.at)) - row.at;
		survey.fewest_words = MIN(survey.fewest_words, words);
		survey.most_words = MAX(survey.most_words, words);
		survey.fewest_phrases = MIN(survey.fewest_phrases, phrases);
		survey.most_phrases = MAX(survey.most_phrases, phrases);
		survey.first_column_end = MAX(survey.first_column_end, end);
		survey.is_padded |= phrases > 1 || isblank((unsigned char)*row.at);
	}
	return survey;
}

/* free leaves the corner above its rows' names empty. */
static bool has_empty_corner(const char *header, struct survey survey) {
	return survey.most_words > line_count_words(header) &&
	       survey.first_column_end < (size_t)(line_skip_blanks(header) - header);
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

/* Takes a header that is not lined up with its rows. Returns the number of columns. */
static size_t take_header_words(struct grid *grid, const char *header, struct survey survey) {
	const char *first = line_skip_blanks(header);
	size_t words = line_count_words(first), columns = 1;
	size_t spare = words - MIN(words, survey.fewest_words);
	if (has_empty_corner(header, survey)) {
		grid_end_cell(grid);
		columns++;
	}
	line_for_each_word(word, first) {
		if (continues_heading(first, word, spare)) {
			grid_append(grid, " ", 1);
			spare -= spare > 0;
		} else if (word != first) {
			grid_end_cell(grid);
			columns++;
		}
		grid_append(grid, word, line_word_end(word) - word);
	}
	grid_end_cell(grid);
	return columns;
}

/* A word for each column. The last takes the rest of the line. */
static void take_words(struct grid *grid, const char *line, size_t columns) {
	for (const char *word = line_skip_blanks(line); columns && !line_ends(word); columns--) {
		const char *end = columns == 1 ? strchrnul(word, '\n') : line_word_end(word);
		const char *next = line_skip_blanks(end);
		while (end[-1] == ' ' || end[-1] == '\t') {
			end--;
		}
		grid_append(grid, word, end - word);
		grid_end_cell(grid);
		word = next;
	}
}

static void take_phrase_rows(struct grid *grid, struct text_line row) {
	for (; *row.at; row = line_next_row(row)) {
		for_each_phrase(phrase, row.at) {
			grid_append(grid, phrase, phrase_end(phrase) - phrase);
			grid_end_cell(grid);
		}
		grid_end_row(grid, row.line);
	}
}

/* Some df's put a long device's name on a line of its own, and indent the rest of its row. */
static bool is_wrapped(struct text_line row, struct text_line next, size_t columns) {
	return columns > 2 && next.line == row.line + 1 && *next.at == ' ' && *row.at != ' ' &&
	       line_count_words(row.at) == 1 && line_count_words(next.at) == columns - 1;
}

/* The rest of a wrapped row need not stand under its headings. Two words of df's are one heading.
 */
static bool has_wrapped_row(struct text_line header) {
	size_t columns = line_count_words(header.at) - 1;
	if (!memmem(header.at, strcspn(header.at, "\n"), "Mounted on", 10)) {
		return false;
	}
	for (struct text_line row = line_next_row(header); *row.at; row = line_next_row(row)) {
		if (is_wrapped(row, line_next_row(row), columns)) {
			return true;
		}
	}
	return false;
}

static bool refuse_row(struct text_line row, struct fault *fault) {
	return fault_at(fault, row.line,
	                "this row is not lined up with the headings, and other rows have empty cells "
	                "or spaces in cells: have the command print tabs, commas or JSON, and give "
	                "format=tsv, csv or json");
}

/* A row that is not lined up, as when a number overflows its column, is split into words. */
static bool take_rows(struct grid *grid, struct text_line row, size_t columns,
                      const struct alignment *alignment, struct fault *fault) {
	while (*row.at) {
		struct text_line next = line_next_row(row);
		if (is_wrapped(row, next, columns)) {
			take_words(grid, row.at, 1);
			take_words(grid, next.at, columns - 1);
			next = line_next_row(next);
		} else if (!alignment || !alignment_take_row(alignment, grid, row.at)) {
			if (alignment && alignment->is_irregular && line_count_words(row.at) != columns) {
				return refuse_row(row, fault);
			}
			take_words(grid, row.at, columns);
		}
		grid_end_row(grid, row.line);
		row = next;
	}
	return true;
}

/* Whether a line stands above what looks like a header: words with numbers under them. */
static bool is_above_header(struct text_line line) {
	struct text_line second = line_next_row(line), third = line_next_row(second);
	size_t words = line_count_words(second.at);
	return words > 1 && !line_has_number(second.at) && line_has_number(third.at) &&
	       (words != line_count_words(line.at) || second.line > line.line + 1);
}

/* Titles are prose. Headings are lined up with their columns, or in capitals. */
static bool is_plainly_header(const char *line) {
	bool capitals = true;
	for (const char *at = line; !line_ends(at); at++) {
		capitals &= !islower((unsigned char)*at);
	}
	return (count_phrases(line) > 1 || capitals) && !line_has_number(line);
}

/* A title may be underlined too, but by one stroke, and it has no wide gaps. */
static bool is_underlined_header(struct text_line line) {
	const char *under = line_next(line).at;
	return line_is_rule(under) && (line_count_words(under) > 1 || count_phrases(line.at) > 1 ||
	                               count_phrases(line_next_row(line).at) == 1);
}

/* A title has a blank line or a rule under it, and then what looks more like a header. */
static bool is_title(struct text_line line) {
	struct text_line next = line_next_row(line);
	if (next.line == line.line + 1 || is_underlined_header(line) || count_phrases(line.at) > 1) {
		return false;
	}
	return is_above_header(line) || (is_plainly_header(next.at) && !is_plainly_header(line.at) &&
	                                 line_count_words(next.at) != line_count_words(line.at));
}

static bool refuse_header(struct text_line header, const char *why, struct fault *fault) {
	return fault_at(fault, header.line,
	                "this may be a title and not the header, since %s: give skip=N for the lines "
	                "above the header, or skip=%lu if this is it",
	                why, header.line - 1);
}

/* Refuses a first line that may not be the header. It has `columns` headings. */
static bool check_header(struct text_line header, struct survey survey, size_t columns,
                         bool is_aligned, struct fault *fault) {
	if (line_has_address(header.at)) {
		return fault_at(fault, header.line,
		                "this seems to be a row and not a header: name the columns with "
		                "columns=A,B,C, or give skip=%lu if it is the header",
		                header.line - 1);
	}
	if (!is_plainly_header(header.at)) {
		if (columns == 1 && survey.most_phrases > 2) {
			return refuse_header(header, "it is one word, and the rows have columns", fault);
		}
		if (is_above_header(header) ||
		    (!is_aligned && count_phrases(line_next_row(header).at) > 2 &&
		     survey.most_words != columns)) {
			return refuse_header(header, "the next line looks like one", fault);
		}
		if (line_has_number(header.at) &&
		    (survey.fewest_words != columns || survey.most_words != columns)) {
			return refuse_header(header, "it has numbers", fault);
		}
	}
	return is_aligned || !survey.rows || survey.most_words + 1 >= columns ||
	       refuse_header(header, "it has more words than any row", fault);
}

/* Whether wide gaps separate the same number of cells in each line, though they do not line up. */
static bool is_split_by_gaps(const char *header, struct survey survey) {
	size_t phrases = count_phrases(header), words = line_count_words(header);
	return phrases > 1 && survey.fewest_phrases == phrases && survey.most_phrases == phrases &&
	       (phrases == words || survey.fewest_words < words);
}

static bool take_table(struct grid *grid, struct text_line header, bool in_doubt,
                       struct fault *fault) {
	struct text_line rows = line_next_row(header);
	struct survey survey = survey_rows(rows);
	struct alignment alignment = {0};
	bool is_aligned =
		(survey.is_padded || count_phrases(header.at) > 1 || line_is_rule(line_next(header).at)) &&
		!has_wrapped_row(header) &&
		alignment_from_header(&alignment, header, has_empty_corner(header.at, survey));
	bool all_fit = is_aligned && alignment.fitting_rows == alignment.rows;
	if (!all_fit && is_split_by_gaps(header.at, survey)) {
		take_phrase_rows(grid, header);
		return !in_doubt || check_header(header, survey, count_phrases(header.at), true, fault);
	}
	size_t columns = alignment.count;
	/* Even a few rows that only make sense by their places forbid guessing at the others. */
	is_aligned |= alignment.is_irregular && count_phrases(header.at) > 1 &&
	              survey.fewest_words != survey.most_words;
	if (is_aligned) {
		alignment_take_header(&alignment, grid);
	} else {
		columns = take_header_words(grid, header.at, survey);
	}
	grid_end_row(grid, header.line);
	return (!in_doubt || check_header(header, survey, columns, is_aligned, fault)) &&
	       take_rows(grid, rows, columns, is_aligned ? &alignment : NULL, fault);
}

bool split_words(struct grid *grid, struct text_line text, struct words_layout layout,
                 struct fault *fault) {
	text = line_first_row(text);
	if (!layout.has_header || !*text.at) {
		struct alignment alignment;
		bool is_aligned = alignment_from_rows(&alignment, text, layout.columns);
		return take_rows(grid, text, layout.columns, is_aligned ? &alignment : NULL, fault);
	}
	if (layout.may_have_title && is_title(text)) {
		text = line_next_row(text);
	}
	return take_table(grid, text, layout.may_have_title && !is_underlined_header(text), fault);
}
