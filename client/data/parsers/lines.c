#include "client/data/parsers/lines.h"

#include <ctype.h>
#include <string.h>

#include "protocol/number.h"

#define DIGITS "0123456789"

const char *line_skip_blanks(const char *at) {
	return at + strspn(at, " \t");
}

const char *line_word_end(const char *word) {
	return word + strcspn(word, " \t\n");
}

size_t line_count_words(const char *line) {
	size_t count = 0;
	line_for_each_word(word, line) {
		count++;
	}
	return count;
}

bool line_has_number(const char *line) {
	line_for_each_word(word, line) {
		const char *end = word;
		double number;
		/* One more character allows for a unit, as in 93% and 1.5G. */
		if (number_scan(&end, &number) && line_word_end(word) - end <= 1) {
			return true;
		}
	}
	return false;
}

bool line_has_address(const char *line) {
	line_for_each_word(word, line) {
		size_t marks = 0;
		for (const char *at = word; isdigit((unsigned char)*at); at++) {
			marks += at[1] == '.' || at[1] == ':';
			at += at[1] == '.' || at[1] == ':';
		}
		if (marks >= 3) {
			return true;
		}
	}
	return false;
}

/* U+2500 to U+257F, the box-drawing characters. */
static bool is_box_drawing(const char *at) {
	return at[0] == '\xe2' && (at[1] == '\x94' || at[1] == '\x95') && (at[2] & 0xc0) == 0x80;
}

size_t line_bar_bytes(const char *at) {
	bool wide = is_box_drawing(at) &&
	            (!strncmp(at, "│", 3) || !strncmp(at, "┃", 3) || !strncmp(at, "║", 3));
	return wide ? 3 : *at == '|';
}

/* A dash or two may be a cell with no value, unless it touches a bar, as in Markdown's |-|:-|. */
bool line_is_rule(const char *line) {
	size_t run = 0, longest = 0;
	bool touches_bar = false;
	for (const char *at = line; !line_ends(at); at += is_box_drawing(at) ? 3 : 1) {
		if (!is_box_drawing(at) && !strchr("-=+|: \t", *at)) {
			return false;
		}
		bool is_dash = !line_bar_bytes(at) && !isblank((unsigned char)*at);
		run = is_dash ? run + 1 : 0;
		longest = MAX(longest, run);
		touches_bar |= is_dash && (at[1] == '|' || *at == ':');
	}
	return longest >= 3 || (touches_bar && memchr(line, '-', strcspn(line, "\n")));
}

struct text_line line_next(struct text_line text) {
	const char *end = strchrnul(text.at, '\n');
	return (struct text_line){end + (*end != '\0'), text.line + 1};
}

struct text_line line_first_row(struct text_line text) {
	while (*text.at && (line_ends(line_skip_blanks(text.at)) || line_is_rule(text.at))) {
		text = line_next(text);
	}
	return text;
}

struct text_line line_next_row(struct text_line text) {
	return line_first_row(line_next(text));
}

static bool starts_with(const char *text, const char *start) {
	return strncmp(text, start, strlen(start)) == 0;
}

static bool ends_with(const char *line, size_t length, const char *end) {
	return length >= strlen(end) && starts_with(line + length - strlen(end), end);
}

/* "(2 rows)", "2 rows in set (0.01 sec)" or "3 loaded units listed." */
static bool is_count(const char *line, size_t length) {
	const char *digits = line + (*line == '('), *after = digits + strspn(digits, DIGITS);
	if (after == digits) {
		return false;
	}
	if (*line == '(') {
		return starts_with(after, " row") && ends_with(line, length, ")");
	}
	return starts_with(after, " row in set") || starts_with(after, " rows in set") ||
	       memmem(line, length, " listed.", 8);
}

/* "SUB    = The low-level state." Newer versions have "Legend:" and an arrow. */
static bool is_legend(const char *line) {
	const char *name = line_skip_blanks(line + (starts_with(line, "Legend:") ? 7 : 0));
	const char *sign = line_skip_blanks(line_word_end(name));
	return starts_with(sign, "= ") || starts_with(sign, "→ ");
}

/* A footer has only sentences and a count. It starts with the count or the legend. */
void line_cut_footer(char *text) {
	char *start = NULL;
	bool after_blank = false;
	for (struct text_line at = line_next(line_first_row((struct text_line){text})); *at.at;
	     at = line_next(at)) {
		size_t length = strcspn(at.at, "\n");
		while (length && isblank((unsigned char)at.at[length - 1])) {
			length--;
		}
		bool count = is_count(at.at, length), sentence = ends_with(at.at, length, ".");
		bool legend = sentence && is_legend(at.at);
		if (length && !count && !sentence) {
			start = NULL;
		} else if (!start && (count || (legend && after_blank))) {
			start = text + (at.at - text);
		}
		after_blank = !length;
	}
	if (start) {
		*start = '\0';
	}
}

void line_blank_fences(char *text) {
	char *first = text + strspn(text, " \n"), *last = strchr(text, '\0');
	while (last > first && isspace((unsigned char)last[-1])) {
		last--;
	}
	if (starts_with(first, "```") && ends_with(first, last - first, "\n```")) {
		memset(first, ' ', strcspn(first, "\n"));
		last[-3] = '\0';
	}
}

void line_restore_spaces(char *text) {
	if (strpbrk(text, " \t")) {
		return;
	}
	char *out = text;
	for (const char *at = text; *at; at++) {
		bool is_space = starts_with(at, "\u00a0");
		*out++ = (char)(is_space ? ' ' : *at);
		at += is_space;
	}
	*out = '\0';
}
