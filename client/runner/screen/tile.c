/* What a tile should show. tile_send.c tells the daemon. */

#include "client/runner/screen/tile.h"

#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/screen/standing.h"

static void replace(cJSON **slot, cJSON *value) {
	cJSON_Delete(*slot);
	*slot = value;
}

/* Takes over `value`. The name may be KEY.FIELD. */
static void put(const struct instance *instance, cJSON **members, const char *name, cJSON *value) {
	struct command command = {instance->line->op, *members ? *members : cJSON_CreateObject()};
	command_put(&command, name, value, &(struct fault){0});
	*members = command.fields;
}

static void take_fields(struct tile *tile, struct reading *reading) {
	replace(&tile->values, reading->fields);
	reading->fields = NULL;
	tile->appends = reading->appends;
	tile->is_due = true;
}

void tile_take_reading(struct instance *instance, struct reading *reading) {
	struct tile *tile = &instance->tile;
	tile->renews = !line_reads_data(instance->line);
	if (reading->fields) {
		bool is_pushed = instance->feed.kind != MESSAGE_POLLED && !reading->appends;
		replace(&tile->pushed, is_pushed ? cJSON_Duplicate(reading->fields, true) : NULL);
		take_fields(tile, reading);
	}
}

static void compute_looks(struct instance *instance) {
	struct tile *tile = &instance->tile;
	/* After a failure or a refusal, nobody knows which results the daemon has. */
	bool redoes_all = tile->is_forgotten || instance->troubles[TROUBLE_FIELD] ||
	                  instance->troubles[TROUBLE_REFUSED_FIELD];
	bool is_needed = tile->is_forgotten || !instance->seen, has_failed = false;
	line_for_each_formula(formula, instance->line) {
		is_needed |= formula->role == ROLE_FIELD && !formula_is_value(formula) &&
		             instance_must_evaluate(instance, formula);
	}
	if (!is_needed) {
		return;
	}
	struct context context = instance_context(instance, ROLE_FIELD);
	cJSON *computed = NULL;
	line_for_each_formula(formula, instance->line) {
		if (formula->role != ROLE_FIELD || formula_is_value(formula)) {
			continue;
		}
		const cJSON *old = json_member(tile->computed, formula->name);
		bool is_ready = instance_can_evaluate(instance, formula);
		cJSON *result = old && !redoes_all && !instance_must_evaluate(instance, formula)
		                    ? cJSON_Duplicate(old, true)
		                : is_ready ? instance_evaluate(instance, formula, &context, TROUBLE_FIELD)
		                           : NULL;
		has_failed |= is_ready && !result;
		/* While it waits, what an earlier run left in the daemon stays. */
		if (!result && !is_ready && !old) {
			continue;
		}
		result = result ? result : cJSON_CreateNull();
		if (redoes_all || !cJSON_Compare(old, result, true)) {
			bool takes_key =
				cJSON_IsNull(result) && instance->copy_key && strcmp(formula->name, "label") == 0;
			put(instance, &tile->looks, formula->name,
			    takes_key ? cJSON_CreateString(instance->label) : cJSON_Duplicate(result, true));
			tile->is_due = true;
		}
		computed = computed ? computed : cJSON_CreateObject();
		cJSON_AddItemToObject(computed, formula->name, result);
	}
	replace(&tile->computed, computed);
	if (!has_failed) {
		instance_set_trouble(instance, TROUBLE_FIELD, NULL, NULL);
	}
}

static bool bind_data(struct instance *instance, const struct standing *standing) {
	if (!instance_data(instance) ||
	    (instance->troubles[TROUBLE_VALUE] && !instance->tile.has_bad_data)) {
		return false;
	}
	cJSON *data = cJSON_Parse(instance_data(instance));
	struct command command;
	struct reading reading = {0};
	struct fault fault;
	instance_open_command(instance, &command);
	bool is_event = standing->newest && standing->newest->kind != MESSAGE_POLLED;
	bool valid = reading_from_data(&reading, &command, data, is_event, &fault);
	instance->tile.has_bad_data = !valid;
	instance_set_trouble(instance, TROUBLE_VALUE, valid ? NULL : fault.brief, fault.message);
	if (valid && *reading.warning) {
		instance_log(instance, reading.warning);
	}
	if (valid) {
		take_fields(&instance->tile, &reading);
	}
	reading_finish(&reading);
	command_finish(&command);
	cJSON_Delete(data);
	return valid;
}

/* Only a toggle takes true and false. A level gets them as 1 and 0, and a stat as words. */
static cJSON *adapt_value(const struct op *op, const char *name, cJSON *result) {
	enum field_type type = fields[command_field(op, name)].type;
	if (!cJSON_IsBool(result) || type == TYPE_BOOLEAN || command_field(op, name) == F_SWITCH) {
		return result;
	}
	bool is_true = cJSON_IsTrue(result), is_number = type == TYPE_READING || type == TYPE_SAMPLE;
	cJSON_Delete(result);
	return is_number ? cJSON_CreateNumber(is_true) : cJSON_CreateString(is_true ? "true" : "false");
}

static bool compute_values(struct instance *instance) {
	const struct line *line = instance->line;
	struct context context = instance_context(instance, ROLE_FIELD);
	struct reading reading = {0};
	bool valid = !line_formula(line, ROLE_FROM, NULL) || !instance->troubles[TROUBLE_VALUE] ||
	             instance->tile.has_bad_data;
	line_for_each_formula(formula, line) {
		if (!valid || !formula_is_value(formula)) {
			continue;
		}
		bool is_ready = instance_can_evaluate(instance, formula);
		cJSON *result =
			is_ready ? instance_evaluate(instance, formula, &context, TROUBLE_VALUE) : NULL;
		instance->tile.has_bad_data = is_ready && !result;
		reading.appends |= op_keeps_history(line->op) && strcmp(formula->name, "value") == 0;
		if ((valid = result)) {
			put(instance, &reading.fields, formula->name,
			    adapt_value(line->op, formula->name, result));
		}
	}
	valid = valid && reading.fields;
	if (valid) {
		instance_set_trouble(instance, TROUBLE_VALUE, NULL, NULL);
		take_fields(&instance->tile, &reading);
	}
	reading_finish(&reading);
	return valid;
}

static bool has_new_input(const struct instance *instance) {
	bool is_new = instance->data_changed > instance->seen;
	line_for_each_formula(formula, instance->line) {
		is_new |= formula_is_value(formula) && instance_must_evaluate(instance, formula);
	}
	return is_new;
}

/* Each message gives the value again, even if it is the same, since that renews it or adds a
 * sample. */
static void refresh_value(struct instance *instance, const struct standing *standing) {
	struct tile *tile = &instance->tile;
	const struct line *line = instance->line;
	bool has_arrived = standing->arrived > tile->valued;
	/* A reload changes nothing that the value comes from, or this would be a new instance. */
	bool has_changed = instance->seen ? has_new_input(instance) : !tile->has_value;
	if (!has_arrived && !has_changed && !tile->is_forgotten) {
		return;
	}
	bool had_value = tile->has_value;
	tile->valued = standing->arrived;
	if (!line_is_fed(line)) {
		tile->renews |= standing->newest && tile->is_stale;
	} else if (line_has_source(line) && !line_reads_data(line)) {
		return;
	} else if (line_binds_data(line) ? bind_data(instance, standing) : compute_values(instance)) {
		tile->has_value = true;
	}
	/* Only a message adds a sample. */
	if (tile->appends && had_value && !has_arrived && standing->newest) {
		replace(&tile->values, NULL);
		tile->renews = tile->is_forgotten;
	}
}

void tile_refresh(struct instance *instance) {
	struct tile *tile = &instance->tile;
	compute_looks(instance);
	struct standing standing = standing_of(instance);
	if (standing.voided > tile->voided) {
		tile->is_void = tile->has_value || instance->voided > tile->voided;
		tile->voided = standing.voided;
		replace(&tile->pushed, NULL);
	}
	if (!standing.is_held_up) {
		refresh_value(instance, &standing);
	}
	tile->is_due |= standing.touched > instance->seen || tile->is_void;
	tile->is_forgotten = false;
}

void tile_restore(struct instance *instance) {
	struct tile *tile = &instance->tile;
	if (instance->is_list ||
	    (instance->line->kind != LINE_OBJECT && instance->line->kind != LINE_SETTING)) {
		return;
	}
	tile->is_forgotten = tile->is_due = true;
	tile->knows_note = tile->is_stale = false;
	if (tile->pushed) {
		replace(&tile->values, cJSON_Duplicate(tile->pushed, true));
		tile->appends = false;
	} else if (instance->feed.has_data && instance->feed.kind != MESSAGE_POLLED) {
		tile->renews = true;
	}
}
