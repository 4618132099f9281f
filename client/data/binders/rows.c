/* A table as one value, as pairs, as rows, as records or as lines. */

#include "client/command/json_text.h"
#include "client/data/binders/binder.h"
#include "client/data/table/columns.h"

static bool check_row_count(const struct table *table, struct fault *fault) {
	if (table_row_count(table) <= LIMIT_HISTORY) {
		return true;
	}
	fault_at(fault, 0, "it is past the limit of %d rows: shorten it with head", LIMIT_HISTORY);
	return fault_brief(fault, "too many rows");
}

/* Rows are filled out to the same width, so that a short one's cells are plainly blank. */
static cJSON *make_row(const struct table *table, size_t row, const struct column_list *columns) {
	cJSON *cells = cJSON_CreateArray();
	bool complete = true;
	for (size_t i = 0; complete && i < columns->count; i++) {
		complete = json_append(cells, table_cell_json(table, row, columns->items[i]));
	}
	return json_finish(cells, complete);
}

static cJSON *make_rows(const struct table *table, const struct column_list *columns) {
	cJSON *rows = cJSON_CreateArray();
	bool complete = true;
	for (size_t row = 0; complete && row < table_row_count(table); row++) {
		complete = json_append(rows, make_row(table, row, columns));
	}
	return json_finish(rows, complete);
}

static cJSON *make_headings(const struct table *table) {
	cJSON *headings = cJSON_CreateArray();
	bool complete = true;
	for (size_t i = 0; complete && i < table->picked.count; i++) {
		complete =
			json_append(headings, cJSON_CreateString(table_heading(table, table->picked.items[i])));
	}
	return json_finish(headings, complete);
}

bool bind_rows(struct command *command, const struct table *table, struct fault *fault) {
	const char *name = fields[F_HEADINGS].name;
	/* An empty result does not know its headings, and then the table keeps those that it has. */
	bool gives_headings = table->header == HEADER_PRESENT && !command_has(command, name) &&
	                      (table_row_count(table) || !table->has_keys);
	return check_row_count(table, fault) &&
	       (!gives_headings || command_put(command, name, make_headings(table), fault)) &&
	       bind_put_payload(command, make_rows(table, &table->picked), fault);
}

bool bind_takes_lone_state(const struct command *command) {
	return op_has_field(command->op, F_STATE_NAME) &&
	       (command_has(command, fields[F_STATE_NAME].name) || op_has_field(command->op, F_WINDOW));
}

bool bind_pairs(struct command *command, const struct table *table, struct fault *fault) {
	size_t width = table->picked.count;
	if (table->keys.count) {
		return bind_latest_pairs(command, table, fault);
	}
	if (width == 1 && table_row_count(table) == 1 && bind_takes_lone_state(command)) {
		return command_put(command, "value", table_cell_json(table, 0, table->picked.items[0]),
		                   fault);
	}
	if (width != 2 && table_row_count(table)) {
		fault_at(fault, 0, "a %s needs two columns, a name and a value, and this has %zu%s",
		         command->op->name, width, width > 2 ? ": choose them with pick=NAME,VALUE" : "");
		return fault_brief(fault, "not a name and a value");
	}
	for (size_t row = 0; row < table_row_count(table); row++) {
		if (!*table_cell(table, row, table->picked.items[0])) {
			return fault_at(fault, table_line(table, row), "this row has no name");
		}
	}
	return check_row_count(table, fault) &&
	       command_put(command, fields[F_STATES].name, make_rows(table, &table->picked), fault);
}

void bind_record_names(const struct op *op, struct names *names) {
	for (const char *const *name = fields[op->payload].keywords; *name; name++) {
		names->items[names->count++] = *name;
	}
}

/* A picked column goes to the field that its heading names, or else to the first free one. */
static struct column_list place_columns(const struct table *table, const struct names *names) {
	struct column_list places = {0};
	for (size_t i = 0; i < names->count; i++) {
		size_t column = table_find_heading(table, names->items[i]);
		column_list_add(&places, column_list_has(&table->picked, column) ? column : NO_COLUMN);
	}
	for (size_t i = 0, place = 0; i < table->picked.count; i++) {
		size_t column = table->picked.items[i];
		while (place < places.count && places.items[place] != NO_COLUMN) {
			place++;
		}
		if (place < places.count && !column_list_has(&places, column)) {
			places.items[place] = column;
		}
	}
	return places;
}

/* For an op that is told its columns, leaves out those that the data lacks, and names the rest. */
static bool put_present_names(struct command *command, const struct names *names,
                              struct column_list *places, struct fault *fault) {
	const char *present[NAMES_MOST] = {0};
	size_t count = 0;
	for (size_t i = 0; i < places->count; i++) {
		if (places->items[i] != NO_COLUMN) {
			present[count] = names->items[i];
			places->items[count++] = places->items[i];
		}
	}
	places->count = count;
	return !count || command_put(command, fields[F_HEADINGS].name,
	                             cJSON_CreateStringArray(present, (int)count), fault);
}

bool bind_records(struct command *command, const struct table *table, struct fault *fault) {
	struct names names = {0};
	bind_record_names(command->op, &names);
	struct column_list places = place_columns(table, &names);
	return check_row_count(table, fault) &&
	       (!op_has_field(command->op, F_HEADINGS) ||
	        put_present_names(command, &names, &places, fault)) &&
	       bind_put_payload(command, make_rows(table, &places), fault);
}

bool bind_lines(struct command *command, const struct table *table, struct fault *fault) {
	struct buffer line = {0};
	cJSON *lines = cJSON_CreateArray();
	size_t count = table_row_count(table);
	bool complete = true;
	for (size_t row = count - MIN(count, LIMIT_HISTORY); complete && row < count; row++) {
		buffer_truncate(&line, 0);
		table_join_cells(&line, table, row, &table->picked, "  ");
		buffer_append(&line, "", 1);
		complete = !line.failed && json_append(lines, cJSON_CreateString(line.data));
	}
	buffer_finish(&line);
	return bind_put_payload(command, json_finish(lines, complete), fault);
}

bool bind_next_lines(struct command *command, const struct table *table, struct fault *fault) {
	struct buffer text = {0};
	for (size_t row = 0; row < table_row_count(table); row++) {
		buffer_append_text(&text, row ? "\n" : "");
		table_join_cells(&text, table, row, &table->picked, "  ");
	}
	buffer_append(&text, "", 1);
	bool valid = text.failed ? fault_no_memory(fault)
	                         : !table_row_count(table) || bind_next_text(command, text.data, fault);
	buffer_finish(&text);
	return valid;
}

bool bind_value(struct command *command, const struct table *table, struct fault *fault) {
	size_t rows = table_row_count(table), width = table->picked.count;
	bool is_pairs = table->keys.count ||
	                (rows > 1 && width == 2 && column_is_words(table, table->picked.items[0]));
	if (is_pairs && command_field(command->op, fields[F_STATES].name)) {
		return bind_pairs(command, table, fault);
	}
	if (rows > 1) {
		fault_at(fault, 0, "it has %zu rows, and this shows one value: keep only that row", rows);
		return fault_brief(fault, "several values, not one");
	}
	if (rows && width > 1) {
		fault_at(
			fault, 0, "it has %zu columns, and this shows one value: choose it, as with pick=%.60s",
			width, table->first_row ? table_heading(table, table->picked.items[width - 1]) : "1");
		return fault_brief(fault, "several values, not one");
	}
	size_t column = width ? table->picked.items[0] : NO_COLUMN;
	bool is_missing =
		!*table_cell(table, 0, column) && fields[command->op->payload].type != TYPE_TEXT;
	return bind_put_payload(
		command, is_missing ? cJSON_CreateNull() : table_cell_json(table, 0, column), fault);
}
