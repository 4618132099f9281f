#pragma once

/* Columns that have a `role` do not show. They sort rows into sections, or strike them out. */

#include "nodes/widgets/table/column.h"

/* What a row of the table as it shows stands for. */
struct row_origin {
	size_t index;                /* In the record's `rows`. */
	const struct value *section; /* Unless NULL, the row has no cells, and shows this title. */
	bool is_struck;
};

/* The headings and rows without such columns, and with a row for each section. */
struct roles {
	struct buffer headings, rows, origins; /* All empty if no column has a role. */
};

/* Changes `columns`, `headings` and `rows` to those that show. False when out of memory. */
bool roles_init(struct roles *roles, struct budget *budget, struct columns *columns,
                const struct value **headings, const struct value **rows);
void roles_finish(struct roles *roles);

static inline struct row_origin roles_origin(const struct roles *roles, size_t index) {
	return index < roles->origins.length / sizeof(struct row_origin)
	           ? ((const struct row_origin *)roles->origins.data)[index]
	           : (struct row_origin){index};
}
