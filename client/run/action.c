/* A command that runs when its object is tapped, or its control is changed. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/reply.h"
#include "client/run/tile.h"
#include "protocol/decode.h"
#include "protocol/json.h"

#define DEFAULT_TIMEOUT_SECONDS 60

static bool lists(const struct value *list, const char *text) {
	if (list && text) {
		value_for_each(name, list) {
			if (strcmp(value_text(name), text) == 0) {
				return true;
			}
		}
	}
	return false;
}

static bool record_allows(const struct record *record, const cJSON *value) {
	switch (record_op(record)) {
	case OP_TOGGLE:
		return cJSON_IsBool(value);
	case OP_SLIDER:
	case OP_STEPPER:
		return cJSON_IsNumber(value) && value->valuedouble >= record_number(record, F_LOWEST) &&
		       value->valuedouble <= record_number(record, F_HIGHEST);
	default:
		return lists(record_find(record, F_OPTIONS), cJSON_GetStringValue(value)) ||
		       lists(record_find(record, F_PAGES), cJSON_GetStringValue(value));
	}
}

/* Any client can rewrite a control, so the file's own line decides which values it can have. */
static bool line_allows(const struct entry *entry, const cJSON *value) {
	struct buffer record = {0};
	bool allowed = record_decode(&record, entry->fields, &(struct error){0}) &&
	               record_allows(record_in(&record), value);
	buffer_finish(&record);
	return allowed;
}

static void replace(cJSON **slot, cJSON *value) {
	cJSON_Delete(*slot);
	*slot = value;
}

static bool sends_change(const struct op *op) {
	return op >= &ops[OP_TOGGLE] && op <= &ops[OP_TABS];
}

void action_take_event(struct job *job, const cJSON *event, double now) {
	const char *name = json_string(event, "event");
	bool is_control = sends_change(job->entry->op);
	if (!name || strcmp(name, is_control ? "change" : "tap") != 0) {
		return;
	}
	if (is_control && !line_allows(job->entry, json_member(event, "value"))) {
		tile_fail(job, "refused a value that this line does not allow");
		return;
	}
	if (is_control && !job->tried && !job->wanted) {
		const cJSON *previous = json_member(event, "previous");
		replace(&job->settled, previous ? cJSON_Duplicate(previous, false) : cJSON_CreateNull());
	}
	replace(&job->wanted, is_control ? cJSON_Duplicate(json_member(event, "value"), false)
	                                 : cJSON_CreateString(""));
	job->due_seconds = job->wanted ? now : INFINITY;
}

static void start(struct job *job, double now) {
	char digits[NUMBER_TEXT_BYTES];
	double timeout = job->entry->timeout_seconds;
	job->due_seconds = INFINITY;
	replace(&job->tried, job->wanted);
	job->wanted = NULL;
	job_run(job,
	        (struct process_options){.command = job->entry->on,
	                                 .value = reply_value_text(job->tried, digits)},
	        timeout ? timeout : DEFAULT_TIMEOUT_SECONDS, now);
}

static void go_back(struct job *job) {
	cJSON *set = cJSON_CreateObject();
	bool built = cJSON_AddStringToObject(set, "op", ops[OP_SET].name) &&
	             cJSON_AddStringToObject(set, "id", entry_id(job->entry)) &&
	             cJSON_AddItemReferenceToObject(set, "value", job->settled);
	char *json = built ? cJSON_PrintUnformatted(set) : NULL;
	if (json) {
		channel_ask_text(job->context->channel, json, strlen(json));
	}
	free(json);
	cJSON_Delete(set);
}

static void finish(struct job *job, const char *failure, double now) {
	if (!failure && !job->process.stopped) {
		tile_clear_note(job);
		replace(&job->settled, job->tried);
		job->tried = NULL;
		return;
	}
	/* A newer value is about to be tried, and must not be taken from under the finger. */
	if (sends_change(job->entry->op) && job->entry->op->payload && !job->wanted) {
		go_back(job);
	}
	replace(&job->tried, NULL);
	if (failure) {
		tile_fail(job, failure);
	}
}

/* A touch is never repeated. */
static void restore(struct job *job, double now) {
}

const struct job_type action_job = {.start = start, .finish = finish, .restore = restore};
