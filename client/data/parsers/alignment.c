#include "client/data/parsers/alignment.h"

#include <ctype.h>
#include <limits.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>

#include "client/data/parsers/lines.h"
#include "protocol/utf8.h"

/* The last of this many words takes the rest of its line. */
#define MAX_WORDS 256
/* The headings are found from this many rows. */
#define SURVEY_ROWS 1000
/* Without a header, columns are looked for this far across. */
#define SURVEY_WIDTH 1024
#define TAB_COLUMNS 8
/* Room before the first heading for a mark and a space, such as systemctl's dot. */
#define MARK_MARGIN 2

struct row {
	struct extent words[MAX_WORDS];
	int count;
};

/* wcwidth knows only ASCII in the C locale. This one is made once, and kept. */
static int character_width(uint32_t codepoint) {
	static locale_t utf8;
	utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	locale_t previous = uselocale(utf8);
	int width = wcwidth((wchar_t)codepoint);
	uselocale(previous);
	return width < 0 ? 1 : width;
}

static int advance(int column, const char *at, const char *end, enum measure measure) {
	for (size_t size; at < end; at += MAX(size, 1)) {
		uint32_t codepoint;
		size = utf8_decode(at, end - at, &codepoint);
		if (size > 1 && measure != MEASURE_CHARACTERS) {
			column += measure == MEASURE_BYTES ? (int)size : character_width(codepoint);
		} else {
			column += *at == '\t' ? TAB_COLUMNS - column % TAB_COLUMNS : 1;
		}
	}
	return column;
}

static bool is_mark(const struct alignment *alignment, const char *word, const char *line) {
	const char *end = line_word_end(word);
	uint32_t codepoint;
	return alignment->margin == MARK_MARGIN && word == line && !line_ends(line_skip_blanks(end)) &&
	       utf8_decode(word, end - word, &codepoint) == (size_t)(end - word) &&
	       (codepoint == '*' || codepoint == 0xd7 || codepoint >= 0x2190);
}

static void scan_row(struct row *row, const char *line, const struct alignment *alignment) {
	struct extent last = {line, line};
	row->count = 0;
	line_for_each_word(word, line) {
		int start = advance(last.end, last.text_end, word, alignment->measure);
		last = (struct extent){word, line_word_end(word), start};
		last.end = advance(start, word, last.text_end, alignment->measure);
		if (row->count == MAX_WORDS) {
			row->words[MAX_WORDS - 1].text_end = last.text_end;
			row->words[MAX_WORDS - 1].end = last.end;
		} else if (!is_mark(alignment, word, line)) {
			row->words[row->count++] = last;
		}
	}
}

static struct extent join(struct extent first, struct extent last) {
	return (struct extent){first.text, last.text_end, first.start, last.end};
}

static bool shares_edge(struct extent a, struct extent b) {
	return a.start == b.start || a.end == b.end;
}

static bool is_one_space_apart(const struct row *row, int word) {
	return word > 0 && row->words[word].start == row->words[word - 1].end + 1;
}

/*
 * The first word, from `first` on, that is past the gap between a column and the next. That gap
 * lies between their headings. -1 if a word runs from one heading to the other.
 */
static int find_boundary(const struct alignment *alignment, const struct row *row, int column,
                         int first) {
	int best = -1, best_width = 0;
	for (int word = first; word <= row->count; word++) {
		int start = word ? row->words[word - 1].end : 0;
		int end = word < row->count ? row->words[word].start : INT_MAX;
		if (start >= alignment->headings[column + 1].start) {
			break;
		}
		if (end > alignment->headings[column].end &&
		    (end - start >= best_width || !alignment->is_right_aligned[column + 1])) {
			best = word;
			best_width = end - start;
		}
		if (best >= 0 && alignment->is_right_aligned[column] &&
		    !alignment->is_left_aligned[column]) {
			break;
		}
	}
	return best;
}

enum fit {
	FIT_NONE,
	FIT_WORDS,  /* Splitting at each space gives the same cells. */
	FIT_PLACES, /* A cell is empty or has spaces, and each one is lined up with its heading. */
};

/* Sets a cell for each column. An empty one has no text. */
static enum fit fit_row(const struct alignment *alignment, const struct row *row,
                        struct extent cells[LIMIT_CELLS]) {
	bool is_regular = true, is_lined_up = true;
	for (int column = 0, first = 0, next; column < alignment->count; column++, first = next) {
		bool is_last = column + 1 == alignment->count;
		if ((next = is_last ? row->count : find_boundary(alignment, row, column, first)) < 0) {
			return FIT_NONE;
		}
		is_regular &= is_last || next == first + 1 || first == row->count;
		cells[column] = (struct extent){0};
		if (next > first) {
			struct extent heading = alignment->headings[column];
			struct extent cell = cells[column] = join(row->words[first], row->words[next - 1]);
			is_lined_up &= shares_edge(cell, heading) ||
			               (cell.start > heading.start && (cell.end < heading.end || is_last));
		}
	}
	return is_regular ? FIT_WORDS : is_lined_up ? FIT_PLACES : FIT_NONE;
}

/* What the rows say about a word of the header. */
struct votes {
	size_t lined_up; /* Rows in which a word of its own shares an edge with it. */
	size_t bridged;  /* Rows in which a word covers the space before it. */
	bool is_bridged_from_heading;
};

struct survey {
	struct row header;
	struct votes votes[MAX_WORDS];
	bool has_short_row; /* One has fewer words than the header. */
};

static bool starts_a_word(const struct row *row, int column) {
	for (int i = 0; i < row->count; i++) {
		if (row->words[i].start == column) {
			return true;
		}
	}
	return false;
}

static void count_votes(struct survey *survey, const struct row *row) {
	for (int i = 0, first = 0; i < survey->header.count; i++) {
		struct extent heading = survey->header.words[i];
		while (first < row->count && row->words[first].end < heading.start) {
			first++;
		}
		struct votes *votes = &survey->votes[i];
		if (first < row->count && row->words[first].start < heading.start &&
		    is_one_space_apart(&survey->header, i)) {
			votes->bridged++;
			votes->is_bridged_from_heading |=
				starts_a_word(&survey->header, row->words[first].start);
			continue;
		}
		bool lined_up = false;
		for (int word = first; word < row->count && row->words[word].start < heading.end; word++) {
			lined_up |= shares_edge(row->words[word], heading);
		}
		votes->lined_up += lined_up;
	}
	survey->has_short_row |= row->count < survey->header.count;
}

#define for_each_surveyed_row(row, first)                                                       \
	for (struct text_line(row) = (first); *(row).at && (row).line < (first).line + SURVEY_ROWS; \
	     (row) = line_next_row(row))

/* Merges the words that are one space apart. */
static void merge_phrases(struct row *row) {
	int count = 0;
	for (int i = 0; i < row->count; i++) {
		if (count && row->words[i].start == row->words[count - 1].end + 1) {
			row->words[count - 1] = join(row->words[count - 1], row->words[i]);
		} else {
			row->words[count++] = row->words[i];
		}
	}
	row->count = count;
}

/*
 * Whether each phrase of the row shares an edge with a heading, and stays clear of the others.
 * `columns` grow to hold the phrases.
 */
static bool phrases_match(const struct row *headings, const struct row *row, struct row *columns) {
	const struct extent *heading = headings->words, *last = heading + headings->count - 1;
	for (int i = 0; i < row->count && heading <= last; i++, heading++) {
		struct extent phrase = row->words[i];
		while (heading < last && heading->end <= phrase.start) {
			heading++;
		}
		if (!shares_edge(phrase, *heading) || (heading < last && phrase.end >= heading[1].start)) {
			return false;
		}
		struct extent *column = &columns->words[heading - headings->words];
		column->start = MIN(column->start, phrase.start);
		column->end = MAX(column->end, phrase.end);
	}
	return true;
}

static bool has_equal_gaps(const struct row *columns) {
	const struct extent *words = columns->words;
	bool equal = columns->count > 2 && words[1].start > words[0].end + 1;
	for (int i = 2; equal && i < columns->count; i++) {
		equal = words[i].start - words[i - 1].end == words[1].start - words[0].end;
	}
	return equal;
}

enum gaps {
	GAPS_NARROW,
	GAPS_WIDE,  /* Two spaces or more separate the cells. Headings may be closer, as in ps. */
	GAPS_EQUAL, /* All are wide and of one width, as in docker, so one space is never a gap. */
};

static enum gaps measure_gaps(const struct alignment *alignment, const struct row *header,
                              struct text_line rows) {
	struct row headings = *header, row;
	merge_phrases(&headings);
	struct row columns = headings;
	size_t count = 0, matching = 0;
	for_each_surveyed_row(line, rows) {
		scan_row(&row, line.at, alignment);
		merge_phrases(&row);
		matching += phrases_match(&headings, &row, &columns);
		count++;
	}
	/* One stray row among several must not change how the others are read. */
	if (headings.count < 2 || matching + (count > 2) < count) {
		return GAPS_NARROW;
	}
	return has_equal_gaps(&columns) ? GAPS_EQUAL : GAPS_WIDE;
}

static bool stands_alone(const struct survey *survey, int word) {
	return survey->votes[word].lined_up > survey->votes[word].bridged;
}

static bool has_narrow_gap(const struct survey *survey) {
	for (int i = 1; i < survey->header.count; i++) {
		if (is_one_space_apart(&survey->header, i) && stands_alone(survey, i)) {
			return true;
		}
	}
	return false;
}

/* Whether a word that is one space after another is more of the same heading. */
static bool continues_heading(const struct survey *survey, int word, enum gaps gaps) {
	const struct extent *words = survey->header.words;
	const struct votes *votes = &survey->votes[word];
	if (gaps == GAPS_EQUAL || strncmp(words[word - 1].text, "Mounted on", 10) == 0) {
		return true;
	}
	if (stands_alone(survey, word)) {
		return false;
	}
	bool is_lower_case =
		isupper((unsigned char)*words[0].text) && islower((unsigned char)*words[word].text);
	if (gaps == GAPS_WIDE) {
		return votes->bridged || is_lower_case || !has_narrow_gap(survey);
	}
	/* A number that overflows its column bridges a gap too, but leaves its row no word short. */
	return survey->has_short_row && (is_lower_case || votes->is_bridged_from_heading ||
	                                 (votes->bridged && !votes[-1].lined_up));
}

/* A rule in several parts, as sqlite3 and pip print, shows where the headings are. */
static bool scan_rule(struct row *rule, struct text_line header,
                      const struct alignment *alignment) {
	const char *line = line_next(header).at;
	scan_row(rule, line_is_rule(line) ? line : "", alignment);
	return rule->count > 1;
}

static bool is_underlined(const struct row *rule, int column) {
	for (int i = 0; i < rule->count; i++) {
		if (rule->words[i].start <= column && column < rule->words[i].end) {
			return true;
		}
	}
	return false;
}

static bool find_headings(struct alignment *alignment, struct text_line header, bool corner) {
	struct text_line rows = line_next_row(header);
	struct survey survey = {0};
	struct row row;
	scan_row(&survey.header, header.at, alignment);
	alignment->margin = corner ? 0 : survey.header.words[0].start;
	for_each_surveyed_row(line, rows) {
		scan_row(&row, line.at, alignment);
		/* A word alone may be a name that was too long to share its line. */
		if (row.count > 1) {
			count_votes(&survey, &row);
		}
	}
	enum gaps gaps = measure_gaps(alignment, &survey.header, rows);
	bool has_rule = scan_rule(&row, header, alignment);
	if (corner) {
		alignment->headings[alignment->count++] = (struct extent){header.at, header.at};
	}
	for (int i = 0; i < survey.header.count; i++) {
		struct extent word = survey.header.words[i];
		if (is_one_space_apart(&survey.header, i) &&
		    (has_rule ? is_underlined(&row, word.start - 1)
		              : continues_heading(&survey, i, gaps))) {
			word = join(alignment->headings[--alignment->count], word);
		} else if (alignment->count == LIMIT_CELLS) {
			return false;
		}
		alignment->headings[alignment->count++] = word;
	}
	return alignment->count > 1;
}

/* A column is aligned on a side if each row with text under its heading has a word on that edge. */
static void find_aligned_sides(struct alignment *alignment, struct text_line rows) {
	memset(alignment->is_left_aligned, true, sizeof alignment->is_left_aligned);
	memset(alignment->is_right_aligned, true, sizeof alignment->is_right_aligned);
	for_each_surveyed_row(line, rows) {
		struct row row;
		scan_row(&row, line.at, alignment);
		for (int column = 0, word = 0; column < alignment->count; column++) {
			struct extent heading = alignment->headings[column];
			bool has_text = false;
			for (; word < row.count && row.words[word].end < heading.end; word++) {
				has_text |= row.words[word].end > heading.start;
			}
			has_text |= word < row.count && row.words[word].start < heading.end;
			alignment->is_left_aligned[column] &= !has_text || starts_a_word(&row, heading.start);
			alignment->is_right_aligned[column] &=
				!has_text || (word < row.count && row.words[word].end == heading.end);
		}
	}
}

static void count_fitting_rows(struct alignment *alignment, struct text_line rows) {
	for (; *rows.at; rows = line_next_row(rows), alignment->rows++) {
		struct row row;
		struct extent cells[LIMIT_CELLS];
		scan_row(&row, rows.at, alignment);
		enum fit fit = fit_row(alignment, &row, cells);
		alignment->fitting_rows += fit != FIT_NONE;
		alignment->is_irregular |= fit == FIT_PLACES;
	}
}

static bool is_ascii(const char *text) {
	while (*text && !(*text & 0x80)) {
		text++;
	}
	return !*text;
}

bool alignment_from_header(struct alignment *alignment, struct text_line header, bool corner) {
	struct text_line rows = line_next_row(header);
	enum measure measures = is_ascii(header.at) ? 1 : MEASURE_COUNT;
	*alignment = (struct alignment){0};
	for (enum measure measure = 0; measure < measures; measure++) {
		struct alignment trial = {measure};
		if (find_headings(&trial, header, corner)) {
			find_aligned_sides(&trial, rows);
			count_fitting_rows(&trial, rows);
		}
		if (!alignment->count || trial.fitting_rows > alignment->fitting_rows) {
			*alignment = trial;
		}
	}
	return alignment->count > 1 && (alignment->fitting_rows * 2 > alignment->rows || !*rows.at);
}

bool alignment_from_rows(struct alignment *alignment, struct text_line rows, size_t count) {
	*alignment = (struct alignment){0};
	bool is_used[SURVEY_WIDTH] = {0};
	int shortest = INT_MAX;
	for_each_surveyed_row(line, rows) {
		struct row row;
		scan_row(&row, line.at, alignment);
		for (int i = 0; i < row.count && row.words[i].start < SURVEY_WIDTH; i++) {
			memset(is_used + row.words[i].start, true,
			       MIN(row.words[i].end, SURVEY_WIDTH) - row.words[i].start);
			shortest = i + 1 == row.count ? MIN(shortest, row.words[i].end) : shortest;
		}
	}
	struct extent *last = NULL;
	for (int column = 0; column < SURVEY_WIDTH; column++) {
		if (is_used[column] && (!last || column > last->end + 1)) {
			if ((size_t)alignment->count == MIN(count, LIMIT_CELLS)) {
				return false;
			}
			last = &alignment->headings[alignment->count++];
			last->start = column;
		}
		if (is_used[column]) {
			last->end = column + 1;
		}
	}
	count_fitting_rows(alignment, rows);
	/* A gap that some rows do not reach may be two spaces inside one row's last cell. */
	return (size_t)alignment->count == count && last && shortest > last->start &&
	       alignment->rows > 1 && alignment->fitting_rows == alignment->rows;
}

static void take_cells(struct grid *grid, const struct extent *cells, int count) {
	for (int i = 0; i < count; i++) {
		grid_append(grid, cells[i].text, cells[i].text ? cells[i].text_end - cells[i].text : 0);
		grid_end_cell(grid);
	}
}

void alignment_take_header(const struct alignment *alignment, struct grid *grid) {
	take_cells(grid, alignment->headings, alignment->count);
}

bool alignment_take_row(const struct alignment *alignment, struct grid *grid, const char *line) {
	struct row row;
	struct extent cells[LIMIT_CELLS];
	scan_row(&row, line, alignment);
	bool fits = fit_row(alignment, &row, cells) != FIT_NONE;
	if (fits) {
		take_cells(grid, cells, alignment->count);
	}
	return fits;
}
