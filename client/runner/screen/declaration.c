#include "client/runner/screen/declaration.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/connection/reply.h"
#include "client/runner/base/memory.h"
#include "client/runner/screen/tile.h"
#include "protocol/number.h"

#define MENDING_SECONDS 0.2

cJSON *declaration_of_line(const struct line *line, bool stays) {
	struct command command = {line->op, cJSON_Duplicate(line->fields, true)};
	bool computes = false, waits = line_is_fed(line);
	line_for_each_formula(formula, line) {
		if (formula->role == ROLE_FIELD && !formula_is_value(formula)) {
			enum field_id field = command_field(line->op, formula->name);
			/* A box needs all of its sides at once. */
			bool is_side = field && fields[field].flags & FIELD_BOX;
			command_put(&command, formula->name,
			            is_side ? cJSON_CreateNumber(0) : cJSON_CreateNull(), &(struct fault){0});
			computes = true;
			waits |= field && op_requires(line->op, field);
		}
	}
	if (waits) {
		char mark[16];
		snprintf(mark, sizeof mark, "%08x", line->mark);
		json_set_string(command.fields, "source", mark);
	}
	/* A tile whose looks alone are computed misleads too when the runner is gone. */
	bool takes_touch = line->op->flags & OP_IS_CONTROL;
	if (stays && line->kind == LINE_OBJECT &&
	    (line_has_action(line) || (computes && !takes_touch))) {
		cJSON_AddTrueToObject(command.fields, "handled");
	}

	return command.fields;
}

cJSON *declaration_start(const char *owner, cJSON **commands) {
	cJSON *declare = cJSON_CreateObject();
	json_set_string(declare, "op", ops[OP_DECLARE].name);
	json_set_string(declare, "owner", owner);
	*commands = cJSON_AddArrayToObject(declare, "commands");
	return declare;
}

static void place_copy(cJSON *command, const struct instance *instance) {
	const cJSON *order = json_member(command, "order");
	json_set_string(command, "id", instance_id(instance));
	if (instance->group) {
		json_set_string(command, "group", instance->group);
	}
	if (cJSON_IsNumber(order)) {
		json_set_number(command, "order", order->valuedouble + instance->place);
	}
	if (instance->line->op->flags & (OP_IS_WIDGET | OP_HOLDS_MEMBERS) &&
	    !json_member(instance->line->fields, "label")) {
		json_set_string(command, "label", instance->label);
	}
}

static cJSON *declare_instance(const struct instance *instance) {
	cJSON *command = declaration_of_line(instance->line, !instance->screen->sources->once);
	if (instance->variables) {
		place_copy(command, instance);
	}

	timetable_merge(command, instance->tile.scheduled);
	return command;
}

/* What an earlier run declared stays, while this one cannot yet say what it should be. */
static void add_instance(struct declaration *declaration, struct instance *instance,
                         cJSON *commands, cJSON *spare) {
	const struct line *line = instance->line;
	bool is_trigger = line->kind == LINE_AT || line->kind == LINE_WHEN;
	const char *kept = NULL;
	if (instance->is_list) {
		kept = instance->has_copies ? NULL : instance->key + 1;
	} else if (is_trigger) {
		kept =
			line->op->flags & OP_IS_OBJECT && !screen_file_find_target(instance->screen->file, line)
				? line->name
				: NULL;
	} else if (line->op && !instance->tile.is_withheld &&
	           !instance->troubles[TROUBLE_DECLARATION]) {
		cJSON_AddItemToArray(commands, declare_instance(instance));
		cJSON_AddItemToArray(declaration->keys, cJSON_CreateString(instance->key));
		instance->tile.is_new = !instance->tile.was_declared || instance->tile.is_forgotten;
		instance->tile.was_declared = true;
	}
	if (kept) {
		cJSON_AddItemToArray(spare, cJSON_CreateString(kept));
	}
}

void declaration_send(struct declaration *declaration) {
	struct screen *screen = declaration->screen;
	if (!declaration->is_changed || !channel_is_open(screen->channel) || !screen->file) {
		return;
	}
	declaration->is_changed = false;
	cJSON *commands, *declare = declaration_start(screen->owner, &commands);
	cJSON *spare = cJSON_AddArrayToObject(declare, "spare"),
		  *settings = timetable_fold(&screen->timetable);
	cJSON_AddBoolToObject(declare, "stay", !screen->sources->once);
	cJSON_Delete(declaration->keys);
	declaration->keys = cJSON_CreateArray();
	screen_for_each_instance(instance, screen) {
		add_instance(declaration, instance, commands, spare);
	}
	while (settings->child) {
		cJSON_AddItemToArray(commands, cJSON_DetachItemViaPointer(settings, settings->child));
	}
	problems_declare(&screen->problems, commands);
	channel_forget(screen->channel, &declaration->sender);
	channel_send(screen->channel, declare, &declaration->sender);
	cJSON_Delete(settings);
	cJSON_Delete(declare);
}

/* The instance of each command, or NULL for one that is gone. The caller frees the array. */
static struct instance **find_instances(const struct declaration *declaration, int *count) {
	struct instance **instances =
		memory_allocate(cJSON_GetArraySize(declaration->keys) * sizeof(struct instance *));
	const cJSON *key;
	*count = 0;
	cJSON_ArrayForEach(key, declaration->keys) {
		instances[(*count)++] = screen_find(declaration->screen, key->valuestring);
	}
	return instances;
}

static struct instance *at_index(struct instance **instances, int count, double index) {
	return index >= 0 && index < count ? instances[(int)index] : NULL;
}

/* The constants were checked before the file was adopted, but a copy may have another file's id. */
static void leave_out_refused(struct declaration *declaration, const cJSON *reply,
                              struct instance **instances, int count) {
	struct screen *screen = declaration->screen;
	const char *code = json_string(json_member(reply, "error"), "code");
	bool is_conflict = code && strcmp(code, "conflict") == 0, has_culprit = false;
	const cJSON *error;
	cJSON_ArrayForEach(error, json_member(reply, "errors")) {
		struct instance *instance = at_index(instances, count, json_number(error, "index"));
		if (instance) {
			instance_set_trouble(instance, TROUBLE_DECLARATION,
			                     is_conflict ? "another file has this id" : "it cannot be shown",
			                     json_string(error, "message"));
			has_culprit = true;
		}
	}
	if (has_culprit) {
		/* Nothing was made, so what was sent since found no object. The next reply names them. */
		declaration_change(declaration);
		return;
	}
	report(STATUS_REFUSED, "%s: %s", screen->file->options->name, reply_error(reply));
	screen->failed = true;
	declaration->is_taken = is_conflict;
	if (!is_conflict) {
		char *text = text_format("%s cannot be shown", strrchr(screen->owner, '/') + 1);
		problems_set(&screen->problems, &declaration->problem, text);
		free(text);
	}
}

static void take_reply(void *owner, const cJSON *reply) {
	struct declaration *declaration = owner;
	int count;
	struct instance **instances = find_instances(declaration, &count), *instance;
	const cJSON *item;
	if (reply_error(reply)) {
		leave_out_refused(declaration, reply, instances, count);
	} else {
		problems_set(&declaration->screen->problems, &declaration->problem, NULL);
	}
	cJSON_ArrayForEach(item, json_member(reply, "warnings")) {
		if ((instance = at_index(instances, count, json_number(item, "index")))) {
			instance_log(instance, json_string(item, "message"));
		}
	}
	cJSON_ArrayForEach(item, json_member(reply, "made")) {
		if ((instance = at_index(instances, count, item->valuedouble)) && !instance->tile.is_new) {
			instance_restore(instance);
		}
	}
	free(instances);
	screen_refresh(declaration->screen, CAUSE_QUIET);
}

static void mend(void *owner) {
	declaration_change(owner);
	declaration_send(owner);
}

void declaration_mend(struct declaration *declaration) {
	if (!declaration->problem && !timer_is_started(&declaration->mending)) {
		timer_start_real(&declaration->mending, MENDING_SECONDS);
	}
}

void declaration_init(struct declaration *declaration, struct screen *screen) {
	*declaration = (struct declaration){screen, .sender = {take_reply, declaration}};
	timer_init(&declaration->mending, screen->loop, mend, declaration);
}

void declaration_finish(struct declaration *declaration) {
	channel_forget(declaration->screen->channel, &declaration->sender);
	problems_set(&declaration->screen->problems, &declaration->problem, NULL);
	timer_finish(&declaration->mending);
	cJSON_Delete(declaration->keys);
}
