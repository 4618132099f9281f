#include "client/runner/screen/tile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/connection/reply.h"
#include "client/runner/base/memory.h"
#include "client/runner/screen/standing.h"

#define BACKLOG_BYTES (1 << 20)
/* Data that is younger is sent as new. */
#define LEAST_AGE_SECONDS 0.05

struct waiting_command {
	cJSON *command;
	size_t bytes;
	double since;
	struct list link;
};

static void replace(cJSON **slot, cJSON *value) {
	cJSON_Delete(*slot);
	*slot = value;
}

/* The daemon's message may quote the data, so the screen gets a fixed phrase. */
static void take_reply(struct instance *instance, const cJSON *reply, enum trouble trouble) {
	const char *error = reply_error(reply),
			   *code = json_string(json_member(reply, "error"), "code");
	if (code && strcmp(code, "not_found") == 0 && !line_has_field(instance->line, "name")) {
		declaration_mend(&instance->screen->declaration);
		return;
	}
	if (reply_warning(reply)) {
		instance_log(instance, reply_warning(reply));
	}
	const char *brief = !error                             ? NULL
	                    : trouble == TROUBLE_REFUSED_FIELD ? "a computed field is not valid"
	                    : code && !strcmp(code, "limit")   ? "too much data"
	                                                       : "the data cannot be shown";
	instance_set_trouble(instance, trouble, brief, error);
	if (trouble == TROUBLE_REFUSED_VALUE) {
		source_judge(instance->feed.subscriber.source, !error);
	}
	tile_send(instance);
}

static void take_looks_reply(void *owner, const cJSON *reply) {
	take_reply(owner, reply, TROUBLE_REFUSED_FIELD);
}

static void take_values_reply(void *owner, const cJSON *reply) {
	take_reply(owner, reply, TROUBLE_REFUSED_VALUE);
}

void tile_init(struct instance *instance) {
	instance->tile = (struct tile){.looks_sender = {take_looks_reply, instance},
	                               .values_sender = {take_values_reply, instance}};
}

void tile_finish(struct instance *instance) {
	struct tile *tile = &instance->tile;
	channel_forget(instance->screen->channel, &tile->looks_sender);
	channel_forget(instance->screen->channel, &tile->values_sender);
	cJSON_Delete(tile->computed);
	cJSON_Delete(tile->looks);
	cJSON_Delete(tile->values);
	cJSON_Delete(tile->pushed);
	cJSON_Delete(tile->scheduled);
	free(tile->note);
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

/* A stat shows text, and a switch's true is a word there. */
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
	bool has_arrived = standing->arrived > tile->valued,
		 is_reload = !instance->seen && tile->has_value;
	if (!has_arrived && !tile->is_forgotten &&
	    (is_reload || !(has_new_input(instance) || !instance->seen))) {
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
	refresh_value(instance, &standing);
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

cJSON *tile_start_command(const struct instance *instance) {
	const char *id = instance_id(instance), *identity = line_identity_field(instance->line);
	const cJSON *which = identity ? json_member(instance->line->fields, identity) : NULL;
	cJSON *command = cJSON_CreateObject();
	json_set_string(command, "op", id ? ops[OP_SET].name : instance->line->op->name);
	if (which) {
		json_set(command, identity, id ? cJSON_CreateString(id) : cJSON_Duplicate(which, true));
	}
	return command;
}

static void drop_waiting(struct backlog *backlog, struct waiting_command *waiting) {
	backlog->bytes -= waiting->bytes;
	list_remove(&waiting->link);
	cJSON_Delete(waiting->command);
	free(waiting);
}

static void keep_for_later(struct screen *screen, const cJSON *command) {
	struct backlog *backlog = &screen->backlog;
	struct waiting_command *waiting = memory_allocate(sizeof *waiting);
	char *text = cJSON_PrintUnformatted(command);
	*waiting = (struct waiting_command){cJSON_Duplicate(command, true),
	                                    strlen(text) + 4 * sizeof(cJSON), loop_now(screen->loop)};
	free(text);
	list_append(&backlog->commands, &waiting->link);
	backlog->bytes += waiting->bytes;
	list_for_each(struct waiting_command, oldest, &backlog->commands, link) {
		if (backlog->bytes <= BACKLOG_BYTES) {
			break;
		}
		drop_waiting(backlog, oldest);
	}
}

void tile_send_backlog(struct screen *screen) {
	list_for_each(struct waiting_command, waiting, &screen->backlog.commands, link) {
		json_set_number(waiting->command, "age", loop_now(screen->loop) - waiting->since);
		channel_send(screen->channel, waiting->command, NULL);
	}
	tile_drop_backlog(screen);
}

void tile_drop_backlog(struct screen *screen) {
	list_for_each(struct waiting_command, waiting, &screen->backlog.commands, link) {
		drop_waiting(&screen->backlog, waiting);
	}
}

/* Frees the members. */
static void send_members(struct instance *instance, cJSON *members, struct channel_sender *sender) {
	cJSON *command = tile_start_command(instance);
	while (members->child) {
		cJSON *member = cJSON_DetachItemViaPointer(members, members->child);
		cJSON_DeleteItemFromObjectCaseSensitive(command, member->string);
		cJSON_AddItemToArray(command, member);
	}

	if (channel_is_open(instance->screen->channel)) {
		channel_send(instance->screen->channel, command, sender);
	} else if (sender == &instance->tile.values_sender && instance->tile.appends) {
		keep_for_later(instance->screen, command);
	}
	cJSON_Delete(command);
	cJSON_Delete(members);
}

static void put_age(const struct instance *instance, cJSON *members,
                    const struct standing *standing, bool is_needed) {
	double born =
		instance->tile.appends && standing->newest ? standing->newest->born : standing->oldest;
	double age = isfinite(born) ? round((loop_now(instance->screen->loop) - born) * 1e3) / 1e3 : 0;
	const cJSON *given = json_member(instance->line->fields, "age");
	if (given) {
		json_set(members, "age", cJSON_Duplicate(given, true));
	} else if (age >= LEAST_AGE_SECONDS || is_needed) {
		json_set_number(members, "age", age);
	}
}

/* A failure takes the place of the line's own note while it lasts. */
static void put_note(struct instance *instance, cJSON *members, const char *note, bool has_news) {
	struct tile *tile = &instance->tile;
	bool is_same = note && tile->note ? strcmp(note, tile->note) == 0 : note == tile->note;
	if (tile->knows_note ? is_same : !note && !has_news) {
		return;
	}
	const cJSON *own = json_member(tile->computed, "note");
	own = own ? own : json_member(instance->line->fields, "note");
	json_set(members, "note",
	         note  ? cJSON_CreateString(note)
	         : own ? cJSON_Duplicate(own, true)
	               : cJSON_CreateNull());
	text_replace(&tile->note, note);
	tile->knows_note = true;
}

static void send_to_object(struct instance *instance, cJSON *values) {
	struct tile *tile = &instance->tile;
	struct standing standing = standing_of(instance);
	cJSON *state = cJSON_CreateObject();
	bool has_news = values || tile->renews;
	if (values && standing.is_stale && !tile->appends) {
		cJSON_AddTrueToObject(values, "stale");
	} else if (standing.is_stale && (has_news || !tile->is_stale)) {
		cJSON_AddTrueToObject(state, "stale");
	} else if (!standing.is_stale && (has_news || tile->is_stale)) {
		put_age(instance, values ? values : state, &standing, !values);
	}
	tile->is_stale = standing.is_stale;
	if (values) {
		/* Data may bring a note, such as a server's warning, which takes the place of the last. */
		if (json_member(values, "note")) {
			text_replace(&tile->note, NULL);
			tile->knows_note = true;
		}
		send_members(instance, values, &tile->values_sender);
	}
	put_note(instance, state, standing.note, has_news || tile->has_acted);
	if (state->child) {
		send_members(instance, state, NULL);
	} else {
		cJSON_Delete(state);
	}
}

void tile_send(struct instance *instance) {
	struct tile *tile = &instance->tile;
	if (!tile->is_due || !tile->was_declared || tile->is_withheld ||
	    instance->troubles[TROUBLE_DECLARATION]) {
		return;
	}
	if (tile->is_void && instance_id(instance)) {
		cJSON *members = cJSON_CreateObject();
		char *mark = text_format("%08x-%lu", instance->line->mark, tile->voided);
		json_set_string(members, "source", mark);
		free(mark);
		send_members(instance, members, NULL);
		tile->knows_note = false;
	}
	if (tile->looks) {
		tile->knows_note &= !json_member(tile->looks, "note");
		send_members(instance, tile->looks, &tile->looks_sender);
	}
	if (instance_id(instance)) {
		send_to_object(instance, tile->values);
	} else if (tile->values) {
		send_members(instance, tile->values, &tile->values_sender);
	}
	tile->looks = tile->values = NULL;
	tile->is_due = tile->is_void = tile->renews = tile->has_acted = false;
}
