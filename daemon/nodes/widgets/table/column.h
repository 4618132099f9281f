#pragma once

#include "nodes/widgets/reading.h"
#include "protocol/limits.h"

#define CELL_TEXT_BYTES (FORMAT_TEXT_BYTES + FORMAT_UNIT_BYTES)

/* How one column of a table reads and shows its cells. */
struct column {
	struct format format;
	bool formatted; /* Otherwise its cells show as they were written. */
	bool has_bar, wraps;
};

struct columns {
	struct column all[LIMIT_CELLS];
};

/* One of its fields, or NULL. */
static inline const struct value *column_find(const struct column *column, enum field_id field) {
	return part_find(&column->format.part, field);
}

/* The locale may be NULL. */
void columns_init(struct columns *columns, const struct record *table, const struct locale *locale,
                  double wall);

/*
 * A key of `column` that selects no column of a table that has rows, or NULL. With `only_judging`,
 * only a key that has a limit or a map counts.
 */
const char *columns_find_absent(const struct record *table, bool only_judging);

/* Warns of an entry in `column` that names no column, and of a cell that cannot be judged. */
void columns_check(const struct record *table, double wall, struct error *warning);

/* Gives each column of bars that has no `max` the one that suits its cells. */
void columns_scale_bars(struct columns *columns, const struct value *rows);

/* A cell as it shows. */
struct cell {
	const char *text; /* It points into the value, or to `written`. */
	struct shown shown;
	char written[CELL_TEXT_BYTES];
};

void cell_read(struct cell *cell, const struct column *column, const struct value *value);

/* 1 for a quantity such as -3, 14,208, 93% or 3.1 GiB; 0 for a blank; -1 for words. */
int cell_vote(const struct cell *cell);
