#include "nodes/widgets/table/column.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "protocol/words.h"

static const struct value no_fields = {sizeof no_fields, VALUE_RECORD, .op = PART_COLUMN};

/* A column is named by its heading, or else by its number from 1. */
static void find_entries(const struct record *table, const struct value *entries[LIMIT_CELLS]) {
	const struct value *named = record_find(table, F_COLUMN);
	const struct value *headings = record_find(table, F_HEADINGS);
	const struct value *heading = headings ? value_first(headings) : NULL;
	for (size_t i = 0; i < LIMIT_CELLS; i++) {
		char digits[NUMBER_TEXT_BYTES];
		entries[i] = NULL;
		if (named && headings && i < headings->count) {
			entries[i] = columns_find(named, format_verbatim(heading, digits));
			heading = value_next(heading);
		}
		if (named && !entries[i]) {
			snprintf(digits, sizeof digits, "%zu", i + 1);
			entries[i] = columns_find(named, digits);
		}
	}
}

static bool formats_values(const struct record *record) {
	static const enum field_id deciding[] = {F_AS, F_UNIT, F_DECIMALS, F_SI, F_WARN, F_CRIT, F_MAP};
	for (size_t i = 0; i < ARRAY_LENGTH(deciding); i++) {
		if (record_find(record, deciding[i])) {
			return true;
		}
	}
	return false;
}

void columns_init(struct columns *columns, const struct record *table, const struct locale *locale,
                  double wall) {
	const struct value *entries[LIMIT_CELLS];
	find_entries(table, entries);
	for (size_t i = 0; i < LIMIT_CELLS; i++) {
		struct column *column = &columns->all[i];
		column->record = record_from_value(entries[i] ? entries[i] : &no_fields);
		format_init(&column->format, column->record, locale, wall);
		column->formatted = formats_values(column->record);
		column->has_bar = record_boolean(column->record, F_COLUMN_BAR);
		column->wraps = record_boolean(column->record, F_COLUMN_WRAP);
		column->format.reads_quantities |= column->has_bar;
	}
}

static void check_names(const struct columns *columns, const struct value *named,
                        struct error *warning) {
	for (const struct value *name = value_first(named); name < value_next(named);
	     name = value_next(value_next(name))) {
		size_t i = 0;
		while (i < LIMIT_CELLS && &columns->all[i].record->head != value_next(name)) {
			i++;
		}
		if (i == LIMIT_CELLS) {
			error_set(warning, ERROR_NOT_FOUND, "column",
			          "no column is headed \"%.40s\", so its fields do nothing", value_text(name));
			return;
		}
	}
}

void columns_check(const struct record *table, double wall, struct error *warning) {
	const struct value *named = record_find(table, F_COLUMN), *rows = record_find(table, F_ROWS);
	if (!named || !rows || rows->count == 0) {
		return;
	}
	struct columns columns;
	columns_init(&columns, table, NULL, wall);
	check_names(&columns, named, warning);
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
