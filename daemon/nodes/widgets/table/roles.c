#include "nodes/widgets/table/roles.h"

#include <string.h>

#include "protocol/words.h"

static const struct value *role_of(const struct columns *columns, size_t index) {
	return column_find(&columns->all[index], F_COLUMN_ROLE);
}

static bool is_blank(const struct value *cell) {
	return !*words_skip_space(format_verbatim(cell, (char[NUMBER_TEXT_BYTES]){0}));
}

/* People tick a spreadsheet's cell with any word or sign, so only the ways to say no are known. */
static bool says_yes(const struct value *cell) {
	static const char *const noes[] = {"0", "no", "n", "false", "off", "-", "nein", "non", NULL};
	char digits[NUMBER_TEXT_BYTES];
	const char *text = format_verbatim(cell, digits);
	words_take_any(&text, noes);
	return *words_skip_space(text);
}

/* Appends the row without its cells that have a role. */
static void put_shown_cells(struct buffer *out, const struct columns *columns,
                            const struct value *row) {
	size_t offset = value_open(out, VALUE_LIST, row->field), index = 0;
	value_for_each(cell, row) {
		if (!role_of(columns, index++)) {
			value_put_copy(out, cell);
		}
	}
	value_close(out, offset);
}

/* A row whose section is blank stays in the one before, as under a merged cell. */
static void put_row(struct roles *roles, const struct columns *columns, const struct value *row,
                    size_t number, const struct value **section) {
	struct row_origin origin = {number};
	const struct value *title = NULL;
	bool has_cells = false;
	size_t index = 0;
	value_for_each(cell, row) {
		const struct value *role = role_of(columns, index++);
		if (!role) {
			has_cells |= !is_blank(cell);
		} else if (role->keyword == ROLE_SECTION) {
			title = is_blank(cell) ? title : cell;
		} else {
			origin.is_struck |= says_yes(cell) == (role->keyword == ROLE_UNAVAILABLE);
		}
	}
	if (title && !value_equal(title, *section)) {
		*section = title;
		value_close(&roles->rows, value_open(&roles->rows, VALUE_LIST, row->field));
		buffer_append(&roles->origins, &(struct row_origin){number, title}, sizeof origin);
	}
	if (has_cells) {
		put_shown_cells(&roles->rows, columns, row);
		buffer_append(&roles->origins, &origin, sizeof origin);
	}
}

/* The columns that show move to the front. */
static void drop_columns(struct columns *columns) {
	size_t kept = 0;
	for (size_t i = 0; i < LIMIT_CELLS; i++) {
		if (!role_of(columns, i)) {
			memmove(&columns->all[kept++], &columns->all[i], sizeof *columns->all);
		}
	}
}

bool roles_init(struct roles *roles, struct budget *budget, struct columns *columns,
                const struct value **headings, const struct value **rows) {
	*roles = (struct roles){budget_buffer(budget), budget_buffer(budget), budget_buffer(budget)};
	size_t first = 0;
	while (first < LIMIT_CELLS && !role_of(columns, first)) {
		first++;
	}
	if (first == LIMIT_CELLS || !*rows) {
		return true;
	}
	if (*headings) {
		put_shown_cells(&roles->headings, columns, *headings);
	}
	const struct value *section = NULL;
	size_t offset = value_open(&roles->rows, VALUE_LIST, F_ROWS), number = 0;
	value_for_each(row, *rows) {
		put_row(roles, columns, row, number++, &section);
	}
	value_close(&roles->rows, offset);
	if (roles->headings.failed || roles->rows.failed || roles->origins.failed) {
		*rows = NULL;
		return false;
	}
	drop_columns(columns);
	*headings = (const struct value *)roles->headings.data;
	*rows = roles->origins.length ? (const struct value *)roles->rows.data : NULL;
	return true;
}

void roles_finish(struct roles *roles) {
	buffer_finish(&roles->headings);
	buffer_finish(&roles->rows);
	buffer_finish(&roles->origins);
}
