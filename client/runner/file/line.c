#include "client/runner/file/line.h"

#include <stdlib.h>
#include <string.h>

#include "client/command/command.h"
#include "client/command/usage.h"
#include "client/runner/base/memory.h"
#include "protocol/json.h"

struct line *line_create(const struct part *part, unsigned long number) {
	struct line *line = memory_allocate(sizeof *line);
	*line = (struct line){.part = part, .number = number, .settings = cJSON_CreateObject()};
	list_init(&line->formulas);
	return line;
}

void formula_destroy(struct formula *formula) {
	list_remove(&formula->link);
	free(formula->name);
	free(formula->text);
	free(formula->uses.lines);
	free(formula);
}

void line_destroy(struct line *line) {
	line_for_each_formula(formula, line) {
		formula_destroy(formula);
	}
	cJSON_Delete(line->fields);
	cJSON_Delete(line->settings);
	free(line->key);
	free(line->members.lines);
	free(line->origins.lines);
	free(line);
}

struct formula *line_add_formula(struct line *line, enum role role, const char *name,
                                 const char *text) {
	struct formula *formula = memory_allocate(sizeof *formula);
	*formula = (struct formula){role, text_copy(name), text_copy(text), line};
	list_append(&line->formulas, &formula->link);
	return formula;
}

struct formula *line_formula(const struct line *line, enum role role, const char *name) {
	line_for_each_formula(formula, line) {
		if (formula->role == role && (!name || strcmp(formula->name, name) == 0)) {
			return formula;
		}
	}
	return NULL;
}

bool line_has_field(const struct line *line, const char *name) {
	return json_member(line->fields, name) || line_formula(line, ROLE_FIELD, name);
}

bool line_has_setting(const struct line *line, const char *name) {
	return json_member(line->settings, name) || line_formula(line, ROLE_SETTING, name);
}

struct read_options line_read_options(const struct line *line) {
	struct read_options options = {0};
	for (int i = 0; i < READ_OPTION_COUNT; i++) {
		const char *name = read_option_list[i].name;
		*read_options_find(&options, name) = json_string(line->settings, name);
	}
	return options;
}

const char *line_identity_field(const struct line *line) {
	return line->op == &ops[OP_LOAD]           ? "name"
	       : command_field(line->op, "id")     ? "id"
	       : command_field(line->op, "screen") ? "screen"
	                                           : NULL;
}

bool line_has_query(const struct line *line) {
	return json_member(line->settings, "queries");
}

bool line_has_source(const struct line *line) {
	return line->kind != LINE_SERVER &&
	       (line_has_setting(line, "exec") || line_has_query(line) ||
	        line_has_setting(line, "file") || line_has_setting(line, "url"));
}

bool line_has_action(const struct line *line) {
	return line_has_setting(line, "on") || line_has_setting(line, "send");
}

static enum field_id field_of(const struct formula *formula) {
	return formula->role == ROLE_FIELD ? command_field(formula->line->op, formula->name)
	                                   : FIELD_NONE;
}

bool formula_is_value(const struct formula *formula) {
	enum field_id field = field_of(formula);
	return field && (fields[field].flags & FIELD_RENEWS || field == formula->line->op->payload);
}

static bool computes_value(const struct line *line) {
	line_for_each_formula(formula, line) {
		if (formula_is_value(formula)) {
			return true;
		}
	}
	return false;
}

static bool has_constant_value(const struct line *line) {
	const enum field_id supplied[] = {line->op->payload, command_fed_field(line->op)};
	for (size_t i = 0; i < ARRAY_LENGTH(supplied); i++) {
		if (supplied[i] && json_member(line->fields, fields[supplied[i]].name)) {
			return true;
		}
	}
	return false;
}

bool line_binds_data(const struct line *line) {
	return line->op && (line->op->payload || command_fed_field(line->op)) &&
	       (line_has_source(line) || line_formula(line, ROLE_FROM, NULL)) &&
	       !computes_value(line) && !has_constant_value(line);
}

bool line_reads_data(const struct line *line) {
	bool reads = line->kind == LINE_SOURCE;
	line_for_each_formula(formula, line) {
		reads |=
			formula->role == ROLE_FROM ||
			(formula->uses_input && (formula->role == ROLE_FIELD || formula->role == ROLE_BODY));
	}
	return reads && line_has_source(line);
}

bool line_is_fed(const struct line *line) {
	return line_has_source(line) || line_binds_data(line) || computes_value(line);
}

void line_set_add(struct line_set *set, const struct line *line) {
	for (size_t i = 0; i < set->count; i++) {
		if (set->lines[i] == line) {
			return;
		}
	}
	set->lines = memory_check(reallocarray(set->lines, set->count + 1, sizeof(struct line *)));
	set->lines[set->count++] = line;
}

void line_set_add_all(struct line_set *set, const struct line_set *more) {
	for (size_t i = 0; i < more->count; i++) {
		line_set_add(set, more->lines[i]);
	}
}
