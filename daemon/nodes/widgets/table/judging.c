#include "nodes/widgets/table/judging.h"

#include <stdio.h>

#include "format/translation.h"

/* A cell is named by its row's first cell, and by its heading if it could be one of several. */
static void name_cell(char name[VERDICT_TEXT_BYTES], const struct record *record,
                      const struct value *row, size_t index) {
	const struct value *headings = record_find(record, F_HEADINGS);
	const struct value *heading =
		headings && index < headings->count && row->count > 2 ? value_first(headings) : NULL;
	for (size_t i = 0; heading && i < index; i++) {
		heading = value_next(heading);
	}
	char digits[2][NUMBER_TEXT_BYTES], text[2 * VERDICT_TEXT_BYTES];
	const char *first = index ? format_verbatim(value_first(row), digits[0]) : "";
	snprintf(text, sizeof text, "%s%s%s", first, heading && *first ? " " : "",
	         heading ? format_verbatim(heading, digits[1]) : "");
	verdict_copy_text(name, VERDICT_TEXT_BYTES, text);
}

static void judge_row(struct verdict *verdict, struct draw_context *context,
                      const struct columns *columns, const struct value *row) {
	size_t index = 0;
	value_for_each(value, row) {
		const struct column *column = &columns->all[index++];
		if (!column->formatted || column_find(column, F_COLUMN_ROLE)) {
			continue;
		}
		struct cell cell;
		cell_read(&cell, column, value);
		draw_changes_in(context, cell.shown.redraw_in);
		if (severity_is_alarm(cell.shown.severity)) {
			char name[VERDICT_TEXT_BYTES];
			name_cell(name, context->record, row, index - 1);
			verdict_add_shown(verdict, name, &cell.shown);
		}
	}
}

void table_judge(struct verdict *verdict, struct draw_context *context) {
	const struct record *record = context->record;
	const struct value *rows = record_find(record, F_ROWS);
	if (!rows || !rows->count) {
		verdict->content = rows ? CONTENT_EMPTY : CONTENT_ABSENT;
		return;
	}
	if (!record_find(record, F_COLUMN)) {
		return;
	}
	struct columns columns;
	columns_init(&columns, record, &context->resources->locale, context->wall);
	value_for_each(row, rows) {
		judge_row(verdict, context, &columns, row);
	}
	/* A cell that cannot be judged has its own mark, so it does not mark the whole card. */
	*verdict->reason = '\0';
	const char *absent = columns_find_absent(record, true);
	if (absent) {
		char reason[2 * VERDICT_TEXT_BYTES];
		snprintf(reason, sizeof reason, translate(&context->resources->locale, "no column %s"),
		         absent);
		verdict_add_mistake(verdict, reason);
	}
}

/* Raises `worst` for each column, from `from` on, and returns the worst of those cells. */
static enum severity judge_cells(const struct table *table, const struct value *row, size_t from,
                                 enum severity worst[LIMIT_CELLS]) {
	enum severity found = SEVERITY_OK;
	size_t index = 0;
	if (!severity_is_alarm(table->card->context->verdict->severity)) {
		return found;
	}
	value_for_each(value, row) {
		if (index >= from && table->columns.all[index].formatted) {
			struct cell cell;
			cell_read(&cell, &table->columns.all[index], value);
			if (severity_is_alarm(cell.shown.severity)) {
				found = MAX(found, cell.shown.severity);
				worst[index] = MAX(worst[index], cell.shown.severity);
			}
		}
		index++;
	}
	return found;
}

struct turns table_count_left_out(const struct table *table) {
	struct turns turns = table->turns;
	enum severity columns[LIMIT_CELLS] = {0}, ignored[LIMIT_CELLS] = {0};
	size_t index = 0, width = 0;
	value_for_each(row, table->rows) {
		if (index < table->first || index >= table->first + table->count) {
			turns_leave_out(&turns, judge_cells(table, row, 0, ignored));
			turns.left_out -= roles_origin(&table->roles, index).section != NULL;
		} else {
			judge_cells(table, row, table->column_count, columns);
			width = MAX(width, row->count);
		}
		index++;
	}
	for (size_t i = table->column_count; i < width; i++) {
		/* Beside "1/2", the count is of rows, so a column counts only if it needs a look. */
		if (turns.count < 2 || severity_is_alarm(columns[i])) {
			turns_leave_out(&turns, columns[i]);
		}
	}
	return turns;
}

bool table_hides_trouble(const struct table *table) {
	if (!table->rows || table->turns.count > 1 || !table_has_room(table)) {
		return table->rows;
	}
	enum severity columns[LIMIT_CELLS] = {0};
	value_for_each(row, table->rows) {
		judge_cells(table, row, table->column_count, columns);
	}
	for (size_t i = 0; i < LIMIT_CELLS; i++) {
		if (columns[i] == SEVERITY_CRIT || columns[i] == SEVERITY_UNKNOWN) {
			return true;
		}
	}
	return false;
}
