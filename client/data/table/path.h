#pragma once

#include <cJSON.h>

#include "client/data/names.h"
#include "client/data/shape.h"

/* Paths into data, such as weather.0.main. Indexes count from 0, and a key may have dots in it. */

/* NULL if the data lacks the path. */
const cJSON *path_find(const cJSON *data, const char *path);

/* How a piece of data holds its rows. */
enum row_layout {
	ROWS_IN_ITEMS,   /* It is an array, with a row in each item. */
	ROWS_IN_COLUMNS, /* It is an object, whose members, or the picked ones, are arrays of cells. */
	ROWS_ONE,        /* All of it is one row. */
};

/*
 * Moves `data` to the part that holds the rows, such as `results` in an answer that also has a
 * count. What `picks` spent on the way there is taken off them.
 */
enum row_layout path_find_rows(const cJSON **data, struct names *picks, enum shape shape);
