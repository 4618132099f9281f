#include "client/runner/screen/trigger.h"

#include <stdlib.h>
#include <string.h>

#include "client/connection/reply.h"
#include "client/data/payload.h"
#include "client/runner/base/memory.h"
#include "client/runner/file/path.h"
#include "client/runner/screen/action.h"
#include "client/runner/screen/tile.h"

/* An object that a line sets may be one that another line has removed for the night. */
static void take_reply(void *owner, const cJSON *reply) {
	const char *code = json_string(json_member(reply, "error"), "code");
	if (code && strcmp(code, "not_found") == 0) {
		instance_log(owner, reply_error(reply));
	} else {
		instance_set_trouble(owner, TROUBLE_REFUSED_FIELD, code ? "its op was refused" : NULL,
		                     reply_error(reply));
	}
}

void trigger_init(struct instance *instance) {
	instance->trigger = (struct trigger){.is_edited = true, .sender = {take_reply, instance}};
}

void trigger_refresh(struct instance *instance) {
	struct trigger *trigger = &instance->trigger;
	const struct formula *formula = line_formula(instance->line, ROLE_CONDITION, NULL);
	if (!instance_must_evaluate(instance, formula)) {
		return;
	}
	struct context context = instance_context(instance, ROLE_CONDITION);
	if (!instance_can_evaluate(instance, formula)) {
		trigger->condition = CONDITION_UNKNOWN;
		return;
	}
	cJSON *result = instance_evaluate(instance, formula, &context, TROUBLE_VALUE);
	if (result) {
		enum cause cause = instance->screen->cause;
		bool is_true = !cJSON_IsNull(result) && !cJSON_IsFalse(result);
		trigger->is_due =
			is_true && (trigger->condition == CONDITION_FALSE
		                    ? cause != CAUSE_QUIET
		                    : trigger->condition == CONDITION_UNKNOWN && cause == CAUSE_LIVE);
		trigger->condition = is_true ? CONDITION_TRUE : CONDITION_FALSE;
		instance_set_trouble(instance, TROUBLE_VALUE, NULL, NULL);
	}
	cJSON_Delete(result);
}

void trigger_send(struct instance *instance) {
	if (instance->trigger.is_due) {
		instance->trigger.is_due = false;
		trigger_run(instance, 0);
	}
}

static bool compute_fields(struct instance *instance, struct command *command,
                           struct fault *fault) {
	struct context context = instance_context(instance, ROLE_FIELD);
	line_for_each_formula(formula, instance->line) {
		if (formula->role == ROLE_FIELD && instance_can_evaluate(instance, formula)) {
			cJSON *result = evaluator_run(instance->screen->evaluator, formula, &context, fault);
			if (!result || !command_put(command, formula->name, result, fault)) {
				return false;
			}
		}
	}
	return true;
}

static bool attach_file(const struct line *line, struct command *command, struct fault *fault) {
	const char *name = json_string(line->settings, "file");
	char *path = name ? path_join(line->part->folder, name) : NULL;
	command->file = path;
	bool valid = !path || payload_attach(command, fault);
	command->file = NULL;
	free(path);
	return valid;
}

void trigger_run(struct instance *instance, double late_seconds) {
	struct screen *screen = instance->screen;
	const struct line *line = instance->line;
	struct instance *target = screen_find(screen, line->key);
	struct command command;
	struct fault fault;
	instance_open_command(instance, &command);
	bool valid = compute_fields(instance, &command, &fault) && attach_file(line, &command, &fault);
	instance_set_trouble(instance, TROUBLE_FIELD, valid ? NULL : fault.brief, fault.message);
	/* A notice that is replayed must not get its whole ttl again. */
	if (late_seconds > 0 && command_has(&command, "ttl") && !command_has(&command, "age") &&
	    command_field(line->op, "age")) {
		json_set_number(command.fields, "age", late_seconds);
	}
	if (line->op->flags & OP_IS_OBJECT) {
		json_set_string(command.fields, "owner", screen->owner);
	}
	const cJSON *value = json_member(command.fields, "value");
	if (valid && value && target && line_has_action(target->line) &&
	    target->line->op->flags & OP_SENDS_CHANGE) {
		action_take_value(target, value);
	}
	if (valid) {
		channel_send(screen->channel, command.fields, &instance->trigger.sender);
	}
	command_finish(&command);
}
