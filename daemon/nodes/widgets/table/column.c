#include "nodes/widgets/table/column.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/words.h"

/* What keys know the columns by. */
struct names {
	const char *headings[LIMIT_CELLS]; /* NULL for a column that has none. */
	size_t numbers[LIMIT_CELLS];       /* 0 for a number that is some column's heading. */
	char digits[LIMIT_CELLS][NUMBER_TEXT_BYTES];
};

static void find_names(struct names *names, const struct record *table) {
	for (size_t i = 0; i < LIMIT_CELLS; i++) {
		names->headings[i] = NULL;
		names->numbers[i] = i + 1;
	}
	const struct value *headings = record_find(table, F_HEADINGS);
	const struct value *heading = headings ? value_first(headings) : NULL;
	for (size_t i = 0; headings && i < headings->count; i++, heading = value_next(heading)) {
		char *end;
		names->headings[i] = format_verbatim(heading, names->digits[i]);
		long number = strtol(names->headings[i], &end, 10);
		if (!*end && number >= 1 && number <= LIMIT_CELLS && *names->headings[i] >= '1') {
			names->numbers[number - 1] = 0;
		}
	}
}

static bool formats_values(const struct part *part) {
	static const enum field_id deciding[] = {F_AS, F_UNIT, F_DECIMALS, F_SI, F_WARN, F_CRIT, F_MAP};
	for (size_t i = 0; i < ARRAY_LENGTH(deciding); i++) {
		if (part_find(part, deciding[i])) {
			return true;
		}
	}
	return false;
}

void columns_init(struct columns *columns, const struct record *table, const struct locale *locale,
                  double wall) {
	const struct value *parts = record_find(table, F_COLUMN);
	struct names names;
	find_names(&names, table);
	for (size_t i = 0; i < LIMIT_CELLS; i++) {
		struct column *column = &columns->all[i];
		struct part part;
		part_init(&part, NULL, parts, names.headings[i], names.numbers[i]);
		format_init_part(&column->format, &part, locale, wall);
		column->formatted = formats_values(&part);
		column->has_bar = part_get(&part, F_COLUMN_BAR)->boolean;
		column->wraps = part_get(&part, F_COLUMN_WRAP)->boolean;
		column->format.reads_quantities |= column->has_bar;
	}
}

static bool judges(const struct record *entry) {
	return record_find(entry, F_WARN) || record_find(entry, F_CRIT) || record_find(entry, F_MAP);
}

const char *columns_find_absent(const struct record *table, bool only_judging) {
	const struct value *parts = record_find(table, F_COLUMN), *rows = record_find(table, F_ROWS);
	if (!parts || !rows || rows->count == 0) {
		return NULL;
	}
	struct names names;
	find_names(&names, table);
	size_t width = 0;
	value_for_each(row, rows) {
		width = MAX(width, row->count);
	}
	parts_for_each(key, parts) {
		size_t i = 0;
		while (i < width &&
		       !part_is_selected(value_text(key), names.headings[i], names.numbers[i])) {
			i++;
		}
		if (i == width && (!only_judging || judges(record_from_value(value_next(key))))) {
			return value_text(key);
		}
	}
	return NULL;
}

void columns_check(const struct record *table, double wall, struct error *warning) {
	const struct value *rows = record_find(table, F_ROWS);
	if (!record_find(table, F_COLUMN) || !rows) {
		return;
	}
	const char *absent = columns_find_absent(table, false);
	if (absent) {
		error_set(warning, ERROR_NOT_FOUND, "column",
		          "no column is headed \"%.40s\", so its fields do nothing", absent);
	}
	struct columns columns;
	columns_init(&columns, table, NULL, wall);
	value_for_each(row, rows) {
		const struct column *column = columns.all;
		value_for_each(cell, row) {
			if (warning->code ||
			    (column->formatted && !format_check(&column->format, cell, warning))) {
				return;
			}
			column++;
		}
	}
}

void columns_scale_bars(struct columns *columns, const struct value *rows) {
	for (size_t i = 0; i < LIMIT_CELLS; i++) {
		struct format *format = &columns->all[i].format;
		if (!columns->all[i].has_bar || !isnan(format->max) || format->as == AS_PERCENT) {
			continue;
		}
		double largest = format->as == AS_NUMBER ? 100 : 0;
		value_for_each(row, rows) {
			const struct value *cell = value_first(row);
			for (size_t before = 0; before < i && i < row->count; before++) {
				cell = value_next(cell);
			}
			largest = fmax(largest, i < row->count ? format_read(format, cell) : 0);
		}
		format->max = largest;
	}
}

void cell_read(struct cell *cell, const struct column *column, const struct value *value) {
	bool blank = value->kind != VALUE_NUMBER && !*format_verbatim(value, cell->written);
	if (column->formatted || column->has_bar) {
		format_show(&column->format, value, &cell->shown);
	} else {
		cell->shown.number = NAN;
		cell->shown.severity = SEVERITY_OK;
		cell->shown.has_look = cell->shown.is_off = false;
		cell->shown.color = 0;
		cell->shown.redraw_in = INFINITY;
	}
	cell->text = column->formatted && !(blank && column->format.as == AS_TEXT)
	                 ? shown_join_tight(&cell->shown, cell->written, sizeof cell->written)
	                 : format_verbatim(value, cell->written);
}

int cell_vote(const struct cell *cell) {
	if (number_is_missing(cell->text) || cell->shown.severity == SEVERITY_MISSING) {
		return 0;
	}
	if (!isnan(cell->shown.number)) {
		return cell->shown.is_word ? -1 : 1;
	}
	const char *text = words_skip_space(cell->text);
	static const char *const currencies[] = {"€", "£", "¥", "₹", NULL};
	text += strspn(text, "+-$.");
	for (const char *const *sign = currencies; *sign; sign++) {
		text += strncmp(text, *sign, strlen(*sign)) == 0 ? strlen(*sign) : 0;
	}

	const char *unit = text + strspn(text, "0123456789.,");
	return isdigit((unsigned char)*text) && strlen(unit) <= 5 && !strpbrk(unit, "0123456789") ? 1
	                                                                                          : -1;
}
