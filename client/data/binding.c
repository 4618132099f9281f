#include "client/data/binding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/data/binders/binder.h"
#include "client/data/prometheus.h"
#include "client/data/table/header.h"
#include "client/data/times.h"
#include "protocol/words.h"

/* What each shape makes of a table and of a text. A text with no function is read as a table. */
static const struct binder {
	bind_function *table, *next_table;
	bool (*text)(struct command *command, char *text, struct fault *fault);
} binders[] = {
	[SHAPE_VALUE] = {bind_value, bind_value, bind_text_value},
	[SHAPE_PAIRS] = {bind_pairs, bind_pairs},
	[SHAPE_SERIES] = {bind_series, bind_next_sample, bind_text_samples},
	[SHAPE_ROWS] = {bind_rows, bind_rows},
	[SHAPE_RECORDS] = {bind_records, bind_records},
	[SHAPE_LINES] = {bind_lines, bind_next_lines, bind_text_lines},
};

/* With its own `columns`, a list of records is rows like any other. */
static enum shape shape_for(const struct command *command) {
	enum shape shape = shape_of(command->op);
	return shape == SHAPE_RECORDS && command_has(command, fields[F_HEADINGS].name) ? SHAPE_ROWS
	                                                                               : shape;
}

static void find_own_names(struct table_request *request, const struct command *command) {
	if (request->shape == SHAPE_RECORDS) {
		bind_record_names(command->op, &request->names);
		return;
	}
	enum field_id field = request->shape == SHAPE_SERIES ? F_SERIES : F_HEADINGS;
	struct buffer *list = &request->names.storage;
	request->has_names =
		op_has_field(command->op, field) && command_has(command, fields[field].name);
	if (request->has_names) {
		command_decode(command, field, list);
	}
	if (list->length) {
		value_for_each(name, (const struct value *)list->data) {
			request->names.items[request->names.count++] =
				name->kind == VALUE_TEXT ? value_text(name) : "";
		}
	}
}

/* The request needs finishing even on a fault. */
static bool request_init(struct table_request *request, const struct command *command,
                         enum shape shape, struct fault *fault) {
	*request = (struct table_request){shape, .knows_start = command->reading.skip,
	                                  .takes_words = shape != shape_for(command)};
	find_own_names(request, command);
	return names_parse(&request->picks, command->reading.pick, fault) &&
	       names_parse(&request->by, command->reading.by, fault);
}

static void request_finish(struct table_request *request) {
	names_finish(&request->picks);
	names_finish(&request->by);
	names_finish(&request->names);
}

void binding_prepare(const struct command *command, struct data_request *request) {
	struct table_request wanted;
	request_init(&wanted, command, shape_for(command), &(struct fault){0});
	bool is_picked = wanted.picks.count || wanted.by.count;
	request->implied_format = command->op->payload == F_EVENT_ROWS ? "ics" : NULL;
	request->header = header_expect(&wanted);
	if (wanted.shape == SHAPE_PAIRS && !is_picked) {
		/* The value takes the rest of its line, and the first row is judged like any other. */
		request->header = HEADER_ABSENT;
		request->column_count = 2;
	} else if (wanted.shape == SHAPE_ROWS && !is_picked) {
		request->column_count = wanted.names.count;
	}
	request_finish(&wanted);
}

static bool read_table(struct table *table, const struct command *command, enum shape shape,
                       const cJSON *data, struct fault *fault) {
	struct table_request request;
	*table = (struct table){0};
	bool valid =
		request_init(&request, command, shape, fault) && table_init(table, data, &request, fault);
	request_finish(&request);
	return valid;
}

/* An op that takes pairs and remembers them, as a timeline does, takes a table with times too. */
static bool read_history(struct table *table, const struct command *command, const cJSON *data) {
	if (shape_of(command->op) != SHAPE_PAIRS || !op_has_field(command->op, F_WINDOW)) {
		return false;
	}
	if (read_table(table, command, SHAPE_SERIES, data, &(struct fault){0}) &&
	    table->time_column != NO_COLUMN) {
		return true;
	}
	table_finish(table);
	return false;
}

static bool bind_table(struct command *command, const cJSON *data, bool appends,
                       struct fault *fault) {
	enum shape shape = shape_for(command);
	bool takes_names = shape == SHAPE_SERIES || shape == SHAPE_PAIRS ||
	                   (shape == SHAPE_VALUE && command_field(command->op, fields[F_STATES].name));
	if (command->reading.by && !takes_names && cJSON_GetArraySize(data)) {
		return fault_usage(fault, "by names series, which %s does not show; pick= chooses columns",
		                   command->op->name);
	}
	struct table table;
	bool is_history = !appends && read_history(&table, command, data);
	bool valid = is_history || read_table(&table, command, shape, data, fault);
	if (*table.warning) {
		snprintf(command->warning, sizeof command->warning, "%s", table.warning);
	}
	const struct binder *binder = &binders[is_history ? SHAPE_SERIES : shape];
	valid = valid && (appends ? binder->next_table : binder->table)(command, &table, fault);
	table_finish(&table);
	return valid;
}

/* A text with no tabs is a list with a record on each line, whatever commas the lines have. */
static cJSON *list_lines(const char *text, struct fault *fault) {
	cJSON *lines = cJSON_CreateArray();
	bool complete = true;
	for (size_t length; complete && *(text = words_skip_space(text)); text += length) {
		char *line = strndup(text, length = strcspn(text, "\r\n"));
		complete = line && json_append(lines, cJSON_CreateString(line));
		free(line);
	}
	return data_complete(lines, complete, fault);
}

/* Text for an op that takes only tables is read as file= would read it. */
static bool bind_text_as_table(struct command *command, const char *text, struct fault *fault) {
	if (!*words_skip_space(text)) {
		return bind_table(command, NULL, false, fault);
	}
	struct data_request request = {.options.timezone = command->reading.timezone,
	                               .fallback = binding_table_fallback(command->op)};
	binding_prepare(command, &request);
	bool is_list =
		shape_for(command) == SHAPE_RECORDS && !request.implied_format && !strchr(text, '\t');
	cJSON *data =
		is_list ? list_lines(text, fault) : data_parse(&request, text, strlen(text), fault);
	bool valid = data && bind_table(command, data, false, fault);
	cJSON_Delete(data);
	return valid;
}

static bool bind_text(struct command *command, const char *text, bool appends,
                      struct fault *fault) {
	const struct binder *binder = &binders[shape_of(command->op)];
	if (!binder->text && !(appends && bind_takes_lone_state(command))) {
		return bind_text_as_table(command, text, fault);
	}
	/* A text has no columns and no paths, so whatever is picked from it is missing. */
	if (command->reading.pick) {
		return bind_table(command, NULL, appends, fault);
	}
	char *copy = strdup(text);
	bool valid = copy ? (appends ? bind_next_text : binder->text)(command, copy, fault)
	                  : fault_no_memory(fault);
	free(copy);
	return valid;
}

static bool bind_any(struct command *command, const cJSON *data, bool appends,
                     struct fault *fault) {
	if (prometheus_is_series(data)) {
		return prometheus_bind(command, data, fault);
	}
	const char *text = cJSON_GetStringValue(data);
	return text ? bind_text(command, text, appends, fault)
	            : bind_table(command, data, appends, fault);
}

static bool bind_in_zone(struct command *command, const cJSON *data, bool appends,
                         struct fault *fault) {
	if (shape_of(command->op) == SHAPE_NONE) {
		return fault_usage(fault, "%s takes no data of this kind", command->op->name);
	}
	if (!data || !command->reading.timezone) {
		return bind_any(command, data, appends, fault);
	}
	cJSON *copy = cJSON_Duplicate(data, true);
	copy = data_complete(copy, copy && times_add_offsets(copy, command->reading.timezone), fault);
	bool valid = copy && bind_any(command, copy, appends, fault);
	cJSON_Delete(copy);
	return valid;
}

enum fallback binding_table_fallback(const struct op *op) {
	enum shape shape = shape_of(op);
	return shape == SHAPE_ROWS || shape == SHAPE_LINES || shape == SHAPE_RECORDS
	           ? FALLBACK_TABS
	           : FALLBACK_TABS_OR_WORDS;
}

bool binding_apply(struct command *command, const cJSON *data, struct fault *fault) {
	return bind_in_zone(command, data, false, fault);
}

bool binding_append(struct command *command, const cJSON *data, struct fault *fault) {
	/* An op may have a value to feed and yet no payload. */
	if (!command->op->payload && command_fed_field(command->op)) {
		return command_put(command, "value",
		                   data ? cJSON_Duplicate(data, true) : cJSON_CreateNull(), fault);
	}
	return bind_in_zone(command, data, true, fault);
}
