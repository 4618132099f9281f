#include "nodes/widgets/pairs.h"

bool pairs_check(const struct value *rows, struct error *error) {
	if (!rows) {
		return true;
	}
	size_t number = 0;
	value_for_each(row, rows) {
		number++;
		if (row->count > 2) {
			return error_set(error, ERROR_BAD_VALUE, "rows",
			                 "rows must each be a name and a value, but row %zu has %u cells",
			                 number, row->count);
		}
	}
	return true;
}
