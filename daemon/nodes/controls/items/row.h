#pragma once

/* Finding the title, the detail and the other cells of a list's row, by their headings. */

#include "protocol/number.h"
#include "protocol/record.h"

enum item_cell {
	ITEM_TITLE,
	ITEM_DETAIL,
	ITEM_TIME,
	ITEM_ICON,
	ITEM_DONE,
	ITEM_KEY,
	ITEM_CELL_COUNT
};

/* The index of each cell's column. It is past the end of any row if there is no such column. */
struct item_columns {
	size_t of[ITEM_CELL_COUNT];
};

struct item_columns item_columns_find(const struct record *record);

/* NULL if the row lacks it, or it is empty. */
const struct value *item_cell(const struct item_columns *columns, const struct value *row,
                              enum item_cell cell);

/* The same as text, or "". A number is written into `digits`. */
const char *item_text(const struct item_columns *columns, const struct value *row,
                      enum item_cell cell, char digits[NUMBER_TEXT_BYTES]);
