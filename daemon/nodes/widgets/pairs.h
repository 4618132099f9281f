#pragma once

/* Rows that are each a name and a value, as a status and a stat take them. */

#include "protocol/record.h"

/* The value of a row, which is missing if the row has only a name. */
static inline const struct value *pair_value(const struct value *row) {
	static const struct value missing = {sizeof missing, VALUE_MISSING, F_STATE};
	return row->count > 1 ? value_next(value_first(row)) : &missing;
}

/* Refuses a row with more cells. `rows` may be NULL. */
bool pairs_check(const struct value *rows, struct error *error);
