#include "client/runner/screen/copies.h"

#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/screen/instance.h"

/* The copy that a line is expanded in. At the top level, all but `prefix` are NULL. */
struct scope {
	const char *prefix; /* What the ids of its members start with. */
	const struct instance *copy;
};

struct expansion {
	struct screen *screen;
	size_t objects;
};

static bool can_go_on(const struct instance *instance, const struct line *line) {
	const struct line *old = instance->line;
	return old == line || (old->kind == line->kind && old->op == line->op &&
	                       old->mark == line->mark && line->kind != LINE_WHEN);
}

/* Frees the key. NULL if this expansion has placed an instance with that key already. */
static struct instance *place(struct screen *screen, const struct line *line, char *key) {
	struct instance *instance = screen_find(screen, key);
	if (instance && instance->is_placed) {
		free(key);
		return NULL;
	}
	if (instance && !can_go_on(instance, line)) {
		instance_destroy(instance);
		instance = NULL;
	}
	if (!instance) {
		instance = instance_create(screen, line, key);
		declaration_change(&screen->declaration);
	} else if (instance->line != line) {
		instance_move(instance, line);
	}
	free(key);
	instance->is_placed = true;
	list_remove(&instance->link);
	list_append(&screen->instances, &instance->link);
	return instance;
}

/* Takes over the variables. */
static void set_scope(struct instance *instance, cJSON *variables, const char *item,
                      const char *key) {
	if (!cJSON_Compare(instance->variables, variables, true)) {
		instance->item_changed = ++instance->screen->tick;
	}
	cJSON_Delete(instance->variables);
	instance->variables = variables;
	text_replace(&instance->item, item);
	text_replace(&instance->copy_key, key);
}

static void enter_scope(struct instance *instance, const struct scope *scope) {
	const struct instance *copy = scope->copy;
	if (copy) {
		set_scope(instance, cJSON_Duplicate(copy->variables, true), copy->item, copy->copy_key);
	}
	instance->list = copy ? copy->list : NULL;
}

static void join_group(struct instance *instance, const struct scope *scope) {
	const struct line *line = instance->line;
	if (scope->copy) {
		const char *group = json_string(line->fields, "group");
		free(instance->group);
		instance->group = strcmp(group, line->repeater->name) == 0
		                      ? text_copy(instance_id(scope->copy))
		                      : text_format("%s%s", scope->prefix, group);
	}
}

static bool needs_identity(const struct line *line) {
	bool needs = line->op->flags & OP_SENDS_CHANGE || line_has_action(line) ||
	             op_keeps_history(line->op) || line_has_field(line, "trend") ||
	             line_has_field(line, "rate");
	for (size_t i = 0; !needs && i < line->members.count; i++) {
		needs = needs_identity(line->members.lines[i]);
	}
	return needs;
}

/* NULL unless it is a string or a number. */
static char *key_text(const cJSON *value) {
	return cJSON_IsString(value)   ? text_copy(value->valuestring)
	       : cJSON_IsNumber(value) ? cJSON_PrintUnformatted(value)
	                               : NULL;
}

static char *find_key(struct instance *list, const cJSON *item, struct context *context, int place,
                      struct fault *fault) {
	const struct formula *formula = line_formula(list->line, ROLE_KEY, NULL);
	if (!formula) {
		char *key = key_text(item);
		if (!key && needs_identity(list->line)) {
			fault_at(
				fault, 0,
				"each needs key=: by place, a control or a history would pass to another item");
			return NULL;
		}
		return key ? key : text_format("%d", place);
	}
	cJSON *result = evaluator_run(list->screen->evaluator, formula, context, fault);
	char *key = key_text(result);
	if (result && !key) {
		fault_at(fault, 0, "a key is no string and no number");
	}
	cJSON_Delete(result);
	return key;
}

static char *make_id(const char *prefix, const char *name, const char *key) {
	struct buffer id = {0};
	buffer_append_text(&id, prefix);
	buffer_append_text(&id, name);
	buffer_append_text(&id, "/");
	for (const char *at = key; *at; at++) {
		buffer_append(&id, *at == '/' ? "%2F" : *at == '%' ? "%25" : at, strchr("/%", *at) ? 3 : 1);
	}
	buffer_append(&id, "", 1);
	return memory_check(id.failed ? NULL : id.data);
}

static void expand_line(struct expansion *expansion, const struct line *line,
                        const struct scope *scope);

static bool add_copy(struct expansion *expansion, struct instance *list, const struct scope *scope,
                     const cJSON *item, int index, struct fault *fault) {
	const struct line *line = list->line;
	cJSON *variables =
		scope->copy ? cJSON_Duplicate(scope->copy->variables, true) : cJSON_CreateObject();
	json_set(variables, line->name, cJSON_Duplicate(item, true));
	char *text = evaluator_print(item),
		 *key = find_key(list, item, &(struct context){text, variables}, index, fault);
	char *id = key ? make_id(scope->prefix, line->name, key) : NULL;
	bool valid =
		id &&
		(strlen(id) <= LIMIT_NAME_BYTES || fault_at(fault, 0, "a key makes an id too long")) &&
		(++expansion->objects <= LIMIT_OBJECTS ||
	     fault_at(fault, 0, "there are more copies than a screen has objects"));
	struct instance *copy = valid ? place(expansion->screen, line, text_format("=%s", id)) : NULL;
	valid = valid && (copy || fault_at(fault, 0, "a key is repeated: \"%.60s\"", key));
	if (copy) {
		double place_in_list = (double)index / LIMIT_OBJECTS;
		if (copy->place != place_in_list) {
			declaration_change(&expansion->screen->declaration);
		}
		copy->place = place_in_list;
		copy->list = list;
		set_scope(copy, variables, text, key);
		join_group(copy, scope);
		text_replace(&copy->label, key);
		char *prefix = text_format("%s/", id);
		for (size_t i = 0; i < line->members.count; i++) {
			expand_line(expansion, line->members.lines[i], &(struct scope){prefix, copy});
		}
		free(prefix);
	} else {
		cJSON_Delete(variables);
	}
	free(id);
	free(key);
	free(text);
	return valid;
}

static void expand_list(struct expansion *expansion, const struct line *line,
                        const struct scope *scope) {
	struct instance *list =
		place(expansion->screen, line, text_format("*%s%s/", scope->prefix, line->name));
	if (!list) {
		return;
	}
	list->is_list = true;
	enter_scope(list, scope);
	instance_refresh(list);
	if (list->has_copies != (list->data != NULL)) {
		declaration_change(&expansion->screen->declaration);
	}
	list->has_copies = list->data;
	cJSON *items = list->data ? cJSON_Parse(list->data) : NULL;
	struct fault fault, first = {0};
	const cJSON *item;
	int index = 0;
	cJSON_ArrayForEach(item, items) {
		if (!add_copy(expansion, list, scope, item, index++, &fault) && !*first.brief) {
			first = fault;
		}
	}
	instance_set_trouble(list, TROUBLE_FIELD, *first.brief ? first.brief : NULL, first.message);
	cJSON_Delete(items);
}

/* An `at` line that is edited is a new one, and one that only moves in the file is not. */
static char *make_key(const struct line *line, const struct scope *scope) {
	if (line->kind == LINE_WHEN) {
		return text_format("when %zu", line->index);
	}
	if (line->kind != LINE_AT) {
		return scope->copy ? text_format("=%s%s", scope->prefix, line->name) : text_copy(line->key);
	}
	char *fields_text = json_canonical(line->fields);
	unsigned hash = line->mark;
	line_for_each_formula(formula, line) {
		hash = text_hash(text_hash(hash, formula->name), formula->text);
	}
	char *key = text_format("at %d %u %08x %s", line->schedule.minute, line->schedule.days, hash,
	                        fields_text);
	free(fields_text);
	return key;
}

static void expand_line(struct expansion *expansion, const struct line *line,
                        const struct scope *scope) {
	if (line_formula(line, ROLE_EACH, NULL)) {
		expand_list(expansion, line, scope);
		return;
	}
	struct instance *instance = place(expansion->screen, line, make_key(line, scope));
	expansion->objects += line->kind == LINE_OBJECT;
	if (instance && scope->copy) {
		enter_scope(instance, scope);
		join_group(instance, scope);
		text_replace(&instance->label, line->name);
	} else if (instance && instance->variables) {
		instance->list = NULL;
		set_scope(instance, NULL, NULL, NULL);
		text_replace(&instance->group, NULL);
	}
}

static bool uses(const struct line *line, const struct line *definition) {
	bool found = line == definition;
	line_for_each_formula(formula, line) {
		for (size_t i = 0; !found && i < formula->uses.count; i++) {
			found = uses(formula->uses.lines[i], definition);
		}
	}
	return found;
}

void copies_expand(struct screen *screen) {
	const struct screen_file *file = screen->file;
	struct list unplaced;
	list_init(&unplaced);
	screen_for_each_instance(instance, screen) {
		instance->is_placed = false;
	}
	list_take_all(&unplaced, &screen->instances);
	for (size_t i = 0; i < file->definitions.count; i++) {
		const struct line *line = file->definitions.lines[i];
		if (!screen->only || line->kind == LINE_SERVER ||
		    !(line->origins.count || line_has_source(line)) || uses(screen->only, line)) {
			screen->defined[line->index] = place(screen, line, text_copy(line->key));
			instance_refresh(screen->defined[line->index]);
		}
	}
	struct expansion expansion = {screen};
	file_for_each_line(line, file) {
		if (!screen->only && !line->repeater && !screen->defined[line->index]) {
			expand_line(&expansion, line, &(struct scope){""});
		}
	}
	list_for_each(struct instance, instance, &unplaced, link) {
		instance_destroy(instance);
		declaration_change(&screen->declaration);
	}
}
