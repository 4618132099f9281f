#include <ctype.h>
#include <string.h>

#include "client/data/parsers/lines.h"

/* The vertical bars of a line. One more than the limit of cells is enough to refuse it. */
struct bars {
	const char *places[LIMIT_CELLS + 3];
	size_t offsets[LIMIT_CELLS + 3]; /* In characters from the start of the line. */
	size_t count;
};

static void find_bars(struct bars *bars, const char *line, const struct bars *only_at) {
	size_t offset = 0, wanted = 0;
	bars->count = 0;
	for (const char *at = line; !line_ends(at) && bars->count < ARRAY_LENGTH(bars->places); at++) {
		/* Markdown writes a bar inside a cell as \|. */
		bool counts = line_bar_bytes(at) && (at == line || at[-1] != '\\');
		if (only_at) {
			counts = counts && wanted < only_at->count && only_at->offsets[wanted] == offset;
			wanted += counts;
		}
		if (counts) {
			bars->places[bars->count] = at;
			bars->offsets[bars->count++] = offset;
		}
		offset += (*at & 0xc0) != 0x80;
	}
}

static bool has_bar(const char *line) {
	struct bars bars;
	find_bars(&bars, line, NULL);
	return bars.count;
}

bool split_is_ruled(struct text_line text) {
	for (struct text_line above = {""}; *text.at; above = text, text = line_next(text)) {
		if (!line_is_rule(text.at)) {
			continue;
		}
		/* dpkg -l has bars above its rule alone. So has a table with no rows, or only "(0 rows)".
		 */
		const char *below = line_next(text).at;
		if (has_bar(below) || (has_bar(above.at) && (line_ends(below) || *below == '('))) {
			return true;
		}
	}
	return false;
}

static void take_cell(struct grid *grid, const char *start, const char *end) {
	start = line_skip_blanks(start);
	while (end > start && isblank((unsigned char)end[-1])) {
		end--;
	}
	for (const char *at = start; at < end; at++) {
		grid_append(grid, at, at[0] != '\\' || at[1] != '|');
	}
	grid_end_cell(grid);
}

static bool starts_with_bar(const char *line) {
	return line_bar_bytes(line_skip_blanks(line));
}

static void take_row(struct grid *grid, struct text_line row, const struct bars *bars,
                     bool is_framed) {
	const char *start = row.at;
	for (size_t i = 0; i < bars->count; i++) {
		if (i || !is_framed || !starts_with_bar(row.at)) {
			take_cell(grid, start, bars->places[i]);
		}
		start = bars->places[i] + line_bar_bytes(bars->places[i]);
	}
	take_cell(grid, start, strchrnul(start, '\n'));
	grid_end_row(grid, row.line);
}

/* Skips a title above the frame, and one that has a row of the frame to itself. */
static struct text_line find_header(struct text_line text, struct bars *bars) {
	struct text_line first = line_first_row(text);
	while (*first.at && !has_bar(first.at)) {
		first = line_next_row(first);
	}
	struct text_line second = line_next_row(first);
	struct bars next;
	find_bars(bars, first.at, NULL);
	find_bars(&next, second.at, NULL);
	if (bars->count == 2 && next.count > 2 && starts_with_bar(first.at) &&
	    line_is_rule(line_next(second).at)) {
		*bars = next;
		return second;
	}
	return first;
}

/* A bar inside a cell is told from the others by standing under none of the header's. */
static bool find_row_bars(struct bars *bars, struct text_line row, const struct bars *header,
                          struct fault *fault) {
	find_bars(bars, row.at, NULL);
	if (bars->count <= header->count) {
		return true;
	}
	find_bars(bars, row.at, header);
	return bars->count == header->count ||
	       fault_at(fault, row.line,
	                "this row has more bars than the header: write a bar in a cell as \\|, or "
	                "give the table as format=csv, tsv or json");
}

bool split_ruled(struct grid *grid, struct text_line text, bool *has_header, struct fault *fault) {
	struct bars header_bars, bars;
	struct text_line header = find_header(text, &header_bars);
	bool is_framed = starts_with_bar(header.at);
	*has_header = line_is_rule(line_next(header).at);
	/* Text under the table, such as how long the query took, is no part of it. */
	const char *last = header.at;
	for (struct text_line row = header; *row.at; row = line_next_row(row)) {
		last = has_bar(row.at) ? row.at : last;
	}
	for (struct text_line row = header; *row.at && row.at <= last; row = line_next_row(row)) {
		if (!find_row_bars(&bars, row, &header_bars, fault)) {
			return false;
		}
		take_row(grid, row, &bars, is_framed);
	}
	return true;
}
