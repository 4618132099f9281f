/* The commands that bring a tile's object up to date, and their replies. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/connection/reply.h"
#include "client/runner/base/memory.h"
#include "client/runner/screen/standing.h"
#include "client/runner/screen/tile.h"

/* Data that is younger is sent as new. */
#define LEAST_AGE_SECONDS 0.05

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
		backlog_add(&instance->screen->backlog, command);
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
