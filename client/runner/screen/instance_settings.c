#include "client/runner/screen/instance_settings.h"

#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/file/settings.h"

static bool put_setting(cJSON *settings, const struct formula *formula, const cJSON *result,
                        struct fault *fault) {
	const char *name = formula->name;
	if (strcmp(name, "variables") == 0) {
		json_set(settings, name, cJSON_Duplicate(result, true));
		return true;
	}
	if (!cJSON_IsString(result) && !cJSON_IsNumber(result)) {
		fault_at(fault, 0, "%s:= gives %s", name,
		         cJSON_IsNull(result) ? "null: is its variable set?" : "no text");
		char *brief = text_format("%s is not set", name);
		fault_brief(fault, brief);
		free(brief);
		return false;
	}
	char *text =
		cJSON_IsString(result) ? text_copy(result->valuestring) : cJSON_PrintUnformatted(result);
	cJSON *headers = json_member(settings, "header");
	if (strcmp(name, "header") == 0) {
		cJSON_AddItemToArray(headers ? headers : cJSON_AddArrayToObject(settings, name),
		                     cJSON_CreateString(text));
	} else {
		json_set_string(settings, name, text);
	}
	/* Escaping leaves dots as they are, and a server would take them for a step up its folders. */
	const char *dots = strncmp(formula->text, "@uri ", 5) == 0 ? strstr(text, "/..") : NULL;
	bool valid =
		!dots || !strchr("/?", dots[3]) || fault_at(fault, 0, "data must not put .. in an address");
	free(text);
	return valid;
}

static const cJSON *find_server(const void *data, const char *name) {
	const struct screen *screen = data;
	const struct line *line = screen_file_find(screen->file, '@', name);
	return line ? screen->defined[line->index]->server : NULL;
}

static bool is_for(const struct formula *formula, const char *address) {
	bool is_action = strcmp(formula->name, "send") == 0 || strcmp(formula->name, "on") == 0;
	const struct setting *setting = setting_find(formula->name);
	bool is_shared =
		setting && (setting->flags & SETTING_ACCESS || strcmp(formula->name, "timeout") == 0);
	return formula->role == ROLE_SETTING &&
	       (is_shared || is_action == (strcmp(address, "send") == 0));
}

cJSON *instance_settings(struct instance *instance, const char *address, const cJSON *variables,
                         struct fault *fault) {
	cJSON *settings = cJSON_Duplicate(instance->line->settings, true);
	struct context context = {instance_context(instance, ROLE_SETTING).input, variables};
	bool valid = true;
	*fault->brief = '\0';
	line_for_each_formula(formula, instance->line) {
		if (valid && is_for(formula, address)) {
			cJSON *result =
				instance_can_evaluate(instance, formula)
					? evaluator_run(instance->screen->evaluator, formula, &context, fault)
					: NULL;
			valid = result && put_setting(settings, formula, result, fault);
			cJSON_Delete(result);
		}
	}
	if (!valid || !settings_resolve(settings, instance->line, address, find_server,
	                                instance->screen, fault)) {
		cJSON_Delete(settings);
		return NULL;
	}
	return settings;
}

void instance_describe_use(const struct instance *instance, const struct source_type *type,
                           cJSON *settings) {
	const struct line *line = instance->line;
	if (json_member(settings, "exec")) {
		json_set_string(settings, line->kind == LINE_SOURCE ? "name" : "id",
		                instance_id(instance) ? instance_id(instance) : line->name);
		json_set_string(settings, "key", instance->copy_key);
	}
	if (line->kind == LINE_EVERY) {
		cJSON_AddTrueToObject(settings, "task");
	}
	if (type->for_one_object && line_reads_data(line)) {
		cJSON_AddTrueToObject(settings, "wants_data");
	}
	if (type->for_one_object && line->op) {
		cJSON *object = cJSON_Duplicate(line->fields, true);
		/* A line that only moves in the file keeps its source. */
		cJSON_DeleteItemFromObjectCaseSensitive(object, "order");
		cJSON_DeleteItemFromObjectCaseSensitive(object, "z");
		json_set_string(object, "id", instance_id(instance));
		json_set(settings, "object", object);
	}
}
