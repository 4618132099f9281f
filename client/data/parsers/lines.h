#pragma once

#include "client/data/parsers/split.h"

/* Stepping through the lines and words of a table that is meant for people to read. */

const char *line_skip_blanks(const char *at);
const char *line_word_end(const char *word);

static inline bool line_ends(const char *at) {
	return !*at || *at == '\n';
}

#define line_for_each_word(word, line)                                  \
	for (const char *(word) = line_skip_blanks(line); !line_ends(word); \
	     (word) = line_skip_blanks(line_word_end(word)))

size_t line_count_words(const char *line);

/* Whether a word of it is a number, perhaps with a short unit. */
bool line_has_number(const char *line);

/* Whether a word of it is like 127.0.0.1 or 00:00:00:00:00:00. */
bool line_has_address(const char *line);

/* Whether it holds only dashes and the corners and bars between them. */
bool line_is_rule(const char *line);

/* The size of the vertical bar at `at`, or 0. */
size_t line_bar_bytes(const char *at);

/* The first line from here on that has words and is no rule. At the end, `at` is "". */
struct text_line line_first_row(struct text_line text);
struct text_line line_next_row(struct text_line text);

/* The very next line, whatever it holds. */
struct text_line line_next(struct text_line text);

/* Ends the text before a closing count or legend, such as psql's "(2 rows)" or systemctl's. */
void line_cut_footer(char *text);

/* Blanks the two lines of ``` that surround a text which was copied out of Markdown. */
void line_blank_fences(char *text);

/* Makes spaces of no-break spaces if there are no others, as in a text copied from a web page. */
void line_restore_spaces(char *text);
