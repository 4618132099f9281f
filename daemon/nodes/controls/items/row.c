#include "nodes/controls/items/row.h"

#include "format/format.h"
#include "protocol/limits.h"
#include "protocol/words.h"

#define NO_COLUMN LIMIT_CELLS

/* Where a cell has several, the first that the data has is taken. */
static const struct {
	const char *heading;
	enum item_cell cell;
} known_headings[] = {
	{"title", ITEM_TITLE}, {"detail", ITEM_DETAIL}, {"feed", ITEM_DETAIL}, {"time", ITEM_TIME},
	{"icon", ITEM_ICON},   {"done", ITEM_DONE},     {"key", ITEM_KEY},     {"id", ITEM_KEY},
};

static size_t find_heading(const struct value *headings, const char *name) {
	size_t index = 0;
	value_for_each(heading, headings) {
		if (heading->kind == VALUE_TEXT && words_equal(value_text(heading), name)) {
			return index;
		}
		index++;
	}
	return NO_COLUMN;
}

/* The first column that has none of the known headings, or else the first of all. */
static size_t find_unknown_heading(const struct value *headings) {
	for (size_t index = 0; index < headings->count; index++) {
		bool known = false;
		for (size_t i = 0; i < ARRAY_LENGTH(known_headings); i++) {
			known |= find_heading(headings, known_headings[i].heading) == index;
		}
		if (!known) {
			return index;
		}
	}
	return 0;
}

struct item_columns item_columns_find(const struct record *record) {
	const struct value *headings = record_find(record, F_HEADINGS);
	if (!headings || !headings->count) {
		return (struct item_columns){{0, 1, NO_COLUMN, NO_COLUMN, NO_COLUMN, 0}};
	}
	struct item_columns columns;
	for (int cell = 0; cell < ITEM_CELL_COUNT; cell++) {
		columns.of[cell] = NO_COLUMN;
	}
	for (size_t i = 0; i < ARRAY_LENGTH(known_headings); i++) {
		size_t *index = &columns.of[known_headings[i].cell];
		*index = *index == NO_COLUMN ? find_heading(headings, known_headings[i].heading) : *index;
	}
	if (columns.of[ITEM_TITLE] == NO_COLUMN) {
		columns.of[ITEM_TITLE] = find_unknown_heading(headings);
	}
	if (columns.of[ITEM_KEY] == NO_COLUMN) {
		columns.of[ITEM_KEY] = columns.of[ITEM_TITLE];
	}
	return columns;
}

const struct value *item_cell(const struct item_columns *columns, const struct value *row,
                              enum item_cell cell) {
	if (columns->of[cell] >= row->count) {
		return NULL;
	}
	const struct value *value = value_first(row);
	for (size_t i = 0; i < columns->of[cell]; i++) {
		value = value_next(value);
	}
	bool empty = value->kind == VALUE_MISSING || (value->kind == VALUE_TEXT && !value->length);
	return empty ? NULL : value;
}

const char *item_text(const struct item_columns *columns, const struct value *row,
                      enum item_cell cell, char digits[NUMBER_TEXT_BYTES]) {
	const struct value *value = item_cell(columns, row, cell);
	return value ? format_verbatim(value, digits) : "";
}
