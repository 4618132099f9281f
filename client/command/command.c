#include "client/command/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/words.h"

#define SPACE " \t\r\n"

enum field_id command_field(const struct op *op, const char *name) {
	struct error ignored;
	return op_find_field(op, name, &ignored);
}

enum field_id command_fed_field(const struct op *op) {
	bool takes_text = op->flags & OP_IS_OBJECT && (op->payload == F_TEXT || op->payload == F_D);
	return takes_text ? op->payload : command_field(op, "value");
}

bool command_takes_format(const struct op *op) {
	return op->flags & OP_IS_WIDGET ? op->payload
	                                : op->flags & OP_IS_OBJECT && op->payload == F_TEXT;
}

static bool takes_number(const struct field *field) {
	switch (field->type) {
	case TYPE_NUMBER:
	case TYPE_INTEGER:
	case TYPE_LENGTH:
	case TYPE_DURATION:
	case TYPE_ANGLE:
	case TYPE_WEIGHT:
	case TYPE_READING:
		return !field->max_items;
	default:
		return false;
	}
}

/* The daemon takes any scalar as a string, but --print should show JSON as people write it. */
static void put_typed(struct buffer *out, const struct field *field, const char *text) {
	double number;
	if (takes_number(field) && number_parse(text, NULL, &number, NULL)) {
		json_put_number(out, field->name, number);
	} else if (field->type == TYPE_BOOLEAN && (!strcmp(text, "true") || !strcmp(text, "false"))) {
		json_put_boolean(out, field->name, *text == 't');
	} else {
		json_put_string(out, field->name, text);
	}
}

static bool put_json(struct buffer *out, const char *name, const char *text, struct fault *fault) {
	struct fault inner;
	cJSON *json = json_read(text, strlen(text), &inner);
	if (!json) {
		return fault_usage(fault, "%s:= needs JSON (%s= takes plain text): %.320s", name, name,
		                   *words_skip_space(text) ? inner.message : "it is empty");
	}
	cJSON_Delete(json);
	text = words_skip_space(text);
	json_put_raw(out, name, text, strlen(text));
	return true;
}

static bool put_field(struct buffer *out, const struct op *op, bool given[FIELD_COUNT],
                      const char *name, const char *text, bool is_json, struct fault *fault) {
	struct error error;
	enum field_id field = op_find_field(op, name, &error);
	if (!field) {
		return fault_at(fault, 0, "%s", error.message);
	}
	if (given[field]) {
		return fault_usage(fault, "%s is given twice", name);
	}
	given[field] = true;
	if (is_json) {
		return put_json(out, name, text, fault);
	}
	put_typed(out, &fields[field], text);
	return true;
}

static bool add_field(struct command *command, const char *name, const char *text, bool is_json,
                      struct fault *fault) {
	return put_field(&command->json, command->op, command->given, name, text, is_json, fault);
}

/* The dot of a word such as Use.warn=80, or NULL. A heading may have dots of its own. */
static const char *find_column_dot(const struct op *op, const char *word) {
	const char *equals = strchr(word, '=');
	return equals && command_field(op, fields[F_COLUMN].name) ? memrchr(word, '.', equals - word)
	                                                          : NULL;
}

static bool is_same_column(const struct op *op, const char *word, const char *other) {
	const char *dot = find_column_dot(op, word), *other_dot = find_column_dot(op, other);
	return dot && other_dot && dot - word == other_dot - other && !memcmp(word, other, dot - word);
}

/* `pair` is the FIELD=VALUE after the dot. `given` has the fields that the column has so far. */
static bool put_column_field(struct buffer *out, const char *pair, bool given[FIELD_COUNT],
                             struct fault *fault) {
	const char *equals = strchr(pair, '=');
	bool is_json = equals[-1] == ':';
	char name[48];
	snprintf(name, sizeof name, "%.*s", (int)MIN(equals - pair - is_json, (long)sizeof name - 1),
	         pair);
	return put_field(out, &ops[PART_COLUMN], given, name, equals + 1, is_json, fault);
}

/* Puts the fields of the column that the first word names, from all of the words. */
static bool put_column(struct command *command, char *const *words, int count,
                       struct fault *fault) {
	char *heading = strndup(*words, find_column_dot(command->op, *words) - *words);
	bool given[FIELD_COUNT] = {0}, valid = true;
	if (!heading) {
		return fault_no_memory(fault);
	}
	json_open(&command->json, heading, '{');
	for (int i = 0; valid && i < count; i++) {
		valid = !is_same_column(command->op, *words, words[i]) ||
		        put_column_field(&command->json, words[i] + strlen(heading) + 1, given, fault);
	}
	json_close(&command->json, '}');
	free(heading);
	return valid;
}

/* Gathers the words COLUMN.FIELD=VALUE into the one field `column`. */
static bool add_columns(struct command *command, char *const *words, int count,
                        struct fault *fault) {
	int columns = 0;
	for (int i = 0; i < count; i++) {
		bool is_first = find_column_dot(command->op, words[i]);
		for (int j = 0; is_first && j < i; j++) {
			is_first = !is_same_column(command->op, words[i], words[j]);
		}
		if (!is_first) {
			continue;
		}
		if (command->given[F_COLUMN]) {
			return fault_usage(fault, "give column:= or words such as %.40s, and not both",
			                   words[i]);
		}
		if (columns == LIMIT_CELLS) {
			return fault_at(fault, 0, "%.40s is past the limit of %d columns", words[i],
			                LIMIT_CELLS);
		}
		if (!columns++) {
			json_open(&command->json, fields[F_COLUMN].name, '{');
		}
		if (!put_column(command, words + i, count - i, fault)) {
			return false;
		}
	}
	if (columns) {
		json_close(&command->json, '}');
		command->given[F_COLUMN] = true;
	}
	return true;
}

/* Where a setting goes that is for this program, and not for the daemon. NULL for a field. */
static const char **find_setting(struct command *command, const char *name) {
	if (strcmp(name, "file") == 0) {
		return &command->file;
	}
	return command_takes_format(command->op) ? table_find_option(&command->table, name) : NULL;
}

static bool add_pair(struct command *command, const char *word, const char *equals,
                     struct fault *fault) {
	bool is_json = equals > word && equals[-1] == ':';
	char name[48];
	snprintf(name, sizeof name, "%.*s", (int)MIN(equals - word - is_json, (long)sizeof name - 1),
	         word);
	if (!*name) {
		return fault_usage(fault,
		                   "\"%.40s\" has no field before its =: write FIELD=VALUE, with no "
		                   "spaces",
		                   word);
	}
	const char **setting = is_json ? NULL : find_setting(command, name);
	if (!setting) {
		return add_field(command, name, equals + 1, is_json, fault);
	}
	if (*setting) {
		return fault_usage(fault, "%s is given twice", name);
	}
	*setting = equals + 1;
	return **setting || fault_usage(fault, "%s= is empty", name);
}

static bool is_reading(const char *text) {
	double number;
	bool percent;
	return number_is_missing(text) || number_parse(text, NULL, &number, &percent);
}

/* One reading, or one for each series of a chart. */
static bool is_readings(const char *text) {
	if (is_reading(text)) {
		return true;
	}
	for (size_t length; *(text += strspn(text, SPACE)); text += length) {
		char word[64];
		length = strcspn(text, SPACE);
		snprintf(word, sizeof word, "%.*s", (int)MIN(length, sizeof word - 1), text);
		if (!is_reading(word)) {
			return false;
		}
	}
	return true;
}

static bool add_bare_value(struct command *command, const char *word, struct fault *fault) {
	if (command->op->payload == F_SWITCH || is_readings(word)) {
		return add_field(command, "value", word, false, fault);
	}
	if (number_has_decimal_comma(word)) {
		return fault_usage(fault, "\"%.40s\" has a decimal comma: write a point (try LC_ALL=C)",
		                   word);
	}
	return fault_usage(fault, "only a number may follow the id: for text, write value=\"%.40s\"",
	                   word);
}

static bool add_bare(struct command *command, const char *word, bool after_pair,
                     struct fault *fault) {
	const struct op *op = command->op;
	if (!command->given[F_ID] && op_has_field(op, F_ID)) {
		return add_field(command, "id", word, false, fault);
	}
	if (op->flags & OP_IS_QUERY && !command->query) {
		command->query = word;
		return true;
	}
	enum field_id value = command_field(op, "value");
	if (value && !command->given[value]) {
		return add_bare_value(command, word, fault);
	}
	if (op->payload == F_TEXT || after_pair) {
		return fault_usage(fault, "\"%.40s\" is not FIELD=VALUE; %s", word,
		                   op->payload == F_TEXT ? "write text=..., in quotes if it has spaces"
		                                         : "a value with spaces needs quotes");
	}
	return fault_usage(fault, "\"%.40s\" is not FIELD=VALUE, as in scanout %s", word, op->example);
}

bool command_parse(struct command *command, char *const *words, int count, struct fault *fault) {
	struct error error;
	*command = (struct command){.op = op_find(words[0], &error)};
	if (!command->op) {
		return fault_usage(fault, "%s", error.message);
	}
	json_open(&command->json, NULL, '{');
	json_put_string(&command->json, "op", command->op->name);
	for (int i = 1; i < count; i++) {
		const char *equals = strchr(words[i], '=');
		if (find_column_dot(command->op, words[i])) {
			continue;
		}
		if (!(equals ? add_pair(command, words[i], equals, fault)
		             : add_bare(command, words[i], strchr(words[i - 1], '='), fault))) {
			return false;
		}
	}
	if (!command->file && table_has_options(&command->table)) {
		return fault_usage(fault, "format, separator, skip, pick and by say how to read a file: "
		                          "add file=PATH, or file=- for standard input");
	}
	struct buffer line = {0};
	bool valid =
		add_columns(command, words + 1, count - 1, fault) && command_write(command, &line, fault);
	command->fields = cJSON_ParseWithLength(line.data, line.length);
	buffer_finish(&line);
	return valid;
}

bool command_has(const struct command *command, const char *name) {
	return command->given[command_field(command->op, name)];
}

bool command_put(struct command *command, const char *name, cJSON *value, struct fault *fault) {
	char *text = cJSON_PrintUnformatted(value);
	cJSON_Delete(value);
	if (!text) {
		return fault_no_memory(fault);
	}
	json_put_raw(&command->json, name, text, strlen(text));
	free(text);
	return true;
}

bool command_put_base64(struct command *command, const char *name, const void *data, size_t bytes,
                        struct fault *fault) {
	json_put_base64(&command->json, name, data, bytes);
	return true;
}

bool command_write(const struct command *command, struct buffer *line, struct fault *fault) {
	json_compact(line, command->json.data, command->json.length);
	json_close(line, '}');
	return !line->failed || fault_no_memory(fault);
}

bool command_close(struct command *command, struct fault *fault) {
	struct buffer line = {0};
	json_close(&command->json, '}');
	if (!command->json.failed) {
		json_compact(&line, command->json.data, command->json.length);
	}
	buffer_finish(&command->json);
	command->json = line;
	if (line.length >= LIMIT_LINE_BYTES) {
		return fault_at(fault, 0,
		                "the command takes %zu MiB, past the limit of %d MiB for a line (base64 "
		                "adds a third to a file)",
		                line.length >> 20, LIMIT_LINE_BYTES >> 20);
	}
	return (line.length && !line.failed) || fault_no_memory(fault);
}

void command_copy(struct command *copy, const struct command *command) {
	*copy = *command;
	copy->fields = cJSON_Duplicate(command->fields, true);
	copy->json = (struct buffer){.failed = command->json.failed};
	buffer_append(&copy->json, command->json.data, command->json.length);
}

void command_finish(struct command *command) {
	cJSON_Delete(command->fields);
	buffer_finish(&command->json);
}
