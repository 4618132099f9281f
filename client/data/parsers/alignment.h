#pragma once

#include "client/data/parsers/split.h"

/* Finds columns by where their words stand, so that cells may be empty or hold spaces. */

/* Words of one line, and the screen columns that they take. `end` is just past them. */
struct extent {
	const char *text, *text_end;
	int start, end;
};

/* How the program that padded the columns measured text that is not ASCII. */
enum measure {
	MEASURE_WIDTH,
	MEASURE_CHARACTERS,
	MEASURE_BYTES,
	MEASURE_COUNT,
};

struct alignment {
	enum measure measure;
	int margin; /* Where the header's first word starts. */
	int count;
	struct extent headings[LIMIT_CELLS];
	bool is_left_aligned[LIMIT_CELLS], is_right_aligned[LIMIT_CELLS];
	size_t rows, fitting_rows;
	bool is_irregular; /* A row that fits would be misread if it were split at each space. */
};

/*
 * Finds the columns under a header. With `corner`, the first has no heading. Returns false unless
 * most rows fit them; the counts are set even then.
 */
bool alignment_from_header(struct alignment *alignment, struct text_line header, bool corner);

/* Finds `count` columns in rows with no header, from the wide gaps that they all share. */
bool alignment_from_rows(struct alignment *alignment, struct text_line rows, size_t count);

/* These add cells to the grid. A row that does not fit adds none, and gives false. */
void alignment_take_header(const struct alignment *alignment, struct grid *grid);
bool alignment_take_row(const struct alignment *alignment, struct grid *grid, const char *line);
