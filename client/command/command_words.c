/* The words OP [ID [NUMBER]] [FIELD=VALUE...], read into a command. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/command.h"
#include "client/command/json_text.h"
#include "protocol/number.h"
#include "protocol/quantity.h"
#include "protocol/words.h"

#define SPACE " \t\r\n"

struct parsing {
	struct command *command;
	const char *keyed_word;       /* The first KEY.FIELD, or NULL. */
	const char *whole_keyed_name; /* A keyed field that was given whole, such as column:=. */
	struct fault *fault;
};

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
static cJSON *typed_value(const struct field *field, const char *text) {
	double number;
	if (takes_number(field) && number_parse(text, NULL, &number, NULL)) {
		return cJSON_CreateNumber(number);
	}
	if (field->type == TYPE_BOOLEAN && (!strcmp(text, "true") || !strcmp(text, "false"))) {
		return cJSON_CreateBool(*text == 't');
	}
	return cJSON_CreateString(text);
}

static bool put_json(struct command *command, const char *name, const char *text,
                     struct fault *fault) {
	struct fault inner;
	cJSON *json = json_read(text, strlen(text), &inner);
	if (!json) {
		return fault_usage(fault, "%s:= needs JSON (%s= takes plain text): %.320s", name, name,
		                   *words_skip_space(text) ? inner.message : "it is empty");
	}
	return command_put(command, name, json, fault);
}

static bool add_field(struct parsing *parsing, const char *name, const char *text, bool is_json) {
	struct command *command = parsing->command;
	enum field_id field = command_find_name(command->op, name, parsing->fault);
	if (!field) {
		return false;
	}
	if (fields[field].type == TYPE_PARTS) {
		parsing->whole_keyed_name = fields[field].name;
	}
	if (parsing->whole_keyed_name && parsing->keyed_word) {
		return fault_usage(parsing->fault, "give %s:= or words such as %.40s, and not both",
		                   parsing->whole_keyed_name, parsing->keyed_word);
	}
	if (command_has(command, name)) {
		return fault_usage(parsing->fault, "%s is given twice", name);
	}
	return is_json ? put_json(command, name, text, parsing->fault)
	               : command_put(command, name, typed_value(&fields[field], text), parsing->fault);
}

/* Where a setting goes that is for this program, and not for the daemon. NULL for a field. */
static const char **find_setting(struct command *command, const char *name) {
	if (strcmp(name, "file") == 0) {
		return &command->file;
	}
	const char **option = read_options_find(&command->reading, name);
	return option && command_takes_format(command->op) && !command_field(command->op, name) ? option
	                                                                                        : NULL;
}

static bool add_named(struct parsing *parsing, const char *name, const char *text, bool is_json) {
	const char **setting = is_json ? NULL : find_setting(parsing->command, name);
	if (!setting) {
		return add_field(parsing, name, text, is_json);
	}
	if (*setting) {
		return fault_usage(parsing->fault, "%s is given twice", name);
	}
	*setting = text;
	return *text || fault_usage(parsing->fault, "%s= is empty", name);
}

static bool add_pair(struct parsing *parsing, const char *word, const char *equals) {
	bool is_json = equals > word && equals[-1] == ':';
	if (equals - is_json == word) {
		return fault_usage(parsing->fault,
		                   "\"%.40s\" has no field before its =: write FIELD=VALUE, with no spaces",
		                   word);
	}
	char *name = strndup(word, equals - word - is_json);
	if (!name) {
		return fault_no_memory(parsing->fault);
	}
	if (!parsing->keyed_word && strchr(name, '.')) {
		parsing->keyed_word = word;
	}
	bool valid = add_named(parsing, name, equals + 1, is_json);
	free(name);
	return valid;
}

static bool is_reading(const char *text) {
	double number;
	bool percent;
	return quantity_is_missing(text) || number_parse(text, NULL, &number, &percent);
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

static bool add_bare_value(struct parsing *parsing, const char *word) {
	struct fault *fault = parsing->fault;
	if (parsing->command->op->payload == F_SWITCH || is_readings(word)) {
		return add_field(parsing, "value", word, false);
	}
	if (number_has_decimal_comma(word)) {
		return fault_usage(fault, "\"%.40s\" has a decimal comma: write a point (try LC_ALL=C)",
		                   word);
	}
	return fault_usage(fault, "only a number may follow the id: for text, write value=\"%.40s\"",
	                   word);
}

static bool add_bare(struct parsing *parsing, const char *word, bool after_pair) {
	struct command *command = parsing->command;
	struct fault *fault = parsing->fault;
	const struct op *op = command->op;
	if (!command_has(command, "id") && op_has_field(op, F_ID)) {
		return add_field(parsing, "id", word, false);
	}
	if (op->flags & OP_IS_QUERY && !command->query) {
		command->query = word;
		return true;
	}
	if (command_field(op, "value") && !command_has(command, "value")) {
		return add_bare_value(parsing, word);
	}
	if (op->payload == F_TEXT || after_pair) {
		return fault_usage(fault, "\"%.40s\" is not FIELD=VALUE; %s", word,
		                   op->payload == F_TEXT ? "write text=..., in quotes if it has spaces"
		                                         : "a value with spaces needs quotes");
	}
	return fault_usage(fault, "\"%.40s\" is not FIELD=VALUE, as in scanout %s", word, op->example);
}

const char *command_find_equals(const char *word) {
	for (const char *end = *word == '/' ? word : NULL; end && (end = strstr(end + 1, "/."));) {
		const char *after = end + 2 + strspn(end + 2, "abcdefghijklmnopqrstuvwxyz_");
		after += *after == ':';
		if (*after == '=') {
			return after;
		}
	}
	return strchr(word, '=');
}

bool command_parse(struct command *command, char *const *words, int count, struct fault *fault) {
	struct error error;
	*command = (struct command){.op = op_find(words[0], &error)};
	if (!command->op) {
		return fault_usage(fault, "%s", error.message);
	}
	struct parsing parsing = {command, .fault = fault};
	bool valid = command_init(command, command->op, NULL) || fault_no_memory(fault);
	for (int i = 1; valid && i < count; i++) {
		const char *equals = command_find_equals(words[i]);
		valid = equals ? add_pair(&parsing, words[i], equals)
		               : add_bare(&parsing, words[i], strchr(words[i - 1], '='));
	}
	return valid;
}
