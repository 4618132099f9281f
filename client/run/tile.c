#include "client/run/tile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/payload.h"
#include "client/reply.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"
#include "protocol/utf8.h"

/* The most lines in one batch, and the most that are taken from one run of a command. */
#define MAX_LINES 1000

bool tile_appends(const struct entry *entry) {
	return entry->op->payload == F_SAMPLES || entry->op->payload == F_LINES;
}

static bool takes_note(const struct entry *entry) {
	return entry->op && command_field(entry->op, "note");
}

/* `note` may be NULL. An object that does not exist yet stays without one. */
static void send_note(struct job *job, const char *note) {
	if (!takes_note(job->entry)) {
		return;
	}
	struct buffer json = {0};
	json_open(&json, NULL, '{');
	json_put_string(&json, "op", ops[OP_SET].name);
	json_put_string(&json, "id", entry_id(job->entry));
	if (note) {
		json_put_string(&json, "note", note);
	} else {
		json_put_null(&json, "note");
	}
	json_close(&json, '}');
	if (!json.failed) {
		channel_ask_text(job->context->channel, json.data, json.length);
	}
	buffer_finish(&json);
}

static void log_once(struct job *job, const char *message) {
	char note[sizeof job->note];
	snprintf(note, sizeof note, "%s", message);
	utf8_make_printable(note);
	if (strcmp(note, job->note) != 0) {
		memcpy(job->note, note, sizeof note);
		screen_file_report(job->context->file, job->entry->line, message);
	}
}

void tile_fail(struct job *job, const char *reason) {
	job->context->failed = true;
	log_once(job, reason);
	send_note(job, job->note);
}

void tile_clear_note(struct job *job) {
	if (*job->note) {
		*job->note = '\0';
		send_note(job, json_string(job->entry->fields, "note"));
	}
}

static void put_no_note(const struct job *job, struct command *command) {
	if (takes_note(job->entry) && !json_member(job->entry->fields, "note")) {
		json_put_null(&command->json, "note");
	}
}

/* `doubt` is a warning from reading the data, or "". */
static bool send_json(struct job *job, const struct buffer *json, const char *doubt) {
	cJSON *reply = channel_ask(job->context->channel, json->data, json->length);
	const char *error = reply ? reply_error(reply) : NULL, *warning = reply_warning(reply);
	if (error) {
		tile_fail(job, error);
	} else if (warning || *doubt) {
		log_once(job, warning ? warning : doubt);
	} else if (reply) {
		*job->note = '\0';
	}
	bool taken = reply && !error;
	cJSON_Delete(reply);
	return taken;
}

/* Sends the command if it is `valid`, and finishes it. */
static bool send_update(struct job *job, struct command *command, bool valid, struct fault *fault) {
	put_no_note(job, command);
	valid = valid && command_close(command, fault);
	if (!valid) {
		tile_fail(job, fault->message);
	}
	valid = valid && send_json(job, &command->json, command->warning);
	command_finish(command);
	return valid;
}

bool tile_send_output(struct job *job, const char *data, size_t bytes) {
	struct command command;
	struct fault fault;
	bool valid = entry_open_command(job->entry, &command, &fault) &&
	             payload_put(&command, data, bytes, &fault);
	return send_update(job, &command, valid, &fault);
}

bool tile_send_file(struct job *job, const char *path) {
	struct command command;
	struct fault fault;
	bool valid = entry_open_command(job->entry, &command, &fault) &&
	             entry_attach_file(&command, path, &fault);
	return send_update(job, &command, valid, &fault);
}

bool tile_send_members(struct job *job, const struct buffer *members) {
	struct command command;
	struct fault fault;
	bool valid = entry_open_command(job->entry, &command, &fault);
	buffer_append(&command.json, members->data, members->length);
	return send_update(job, &command, valid, &fault);
}

void tile_renew(struct job *job) {
	struct command command;
	struct fault fault;
	bool valid = entry_open_command(job->entry, &command, &fault);
	if (!json_member(job->entry->fields, "age")) {
		json_put_number(&command.json, fields[F_AGE].name, 0);
	}
	send_update(job, &command, valid, &fault);
}

bool tile_prepare_feeder(struct job *job, struct feeder *feeder) {
	struct command command;
	struct feeder fresh = {0};
	struct fault fault;
	bool valid = entry_open_command(job->entry, &command, &fault);
	command.file = NULL;
	put_no_note(job, &command);
	valid = valid && feeder_init(&fresh, &command, &fault);
	command_finish(&command);
	if (valid && !feeder->field) {
		*feeder = fresh;
		return true;
	}
	if (valid) {
		struct buffer outdated = feeder->fields;
		feeder->fields = fresh.fields;
		feeder->given_age = fresh.given_age;
		fresh.fields = outdated;
	} else {
		tile_fail(job, fault.message);
	}
	feeder_finish(&fresh);
	return valid;
}

static void remember(struct job *job, const struct feeder *feeder, const struct buffer *json,
                     double now) {
	cJSON *command = cJSON_ParseWithLength(json->data, json->length);
	const char *value = json_string(command, fields[feeder->field].name);
	double age = json_number(command, fields[F_AGE].name);
	free(job->latest);
	job->latest = value ? strdup(value) : NULL;
	job->latest_seconds = now - (age > 0 ? age - feeder->given_age : 0);
	cJSON_Delete(command);
}

/* Takes up to MAX_LINES, as a batch if there are several to send. Returns how many those are. */
static int take_lines(struct buffer *json, struct job *job, struct feeder *feeder, double now) {
	int count = 0;
	unsigned long line;
	struct fault fault;
	for (enum feeder_result result;
	     count < MAX_LINES && (result = feeder_peek(feeder, now, &line, &fault)) != FEEDER_EMPTY;
	     feeder_pop(feeder)) {
		if (result == FEEDER_BAD_LINE) {
			tile_fail(job, fault.message);
			continue;
		}
		if (!tile_appends(job->entry)) {
			buffer_truncate(json, 0);
			count = 0;
		}
		buffer_append_text(json, count++ ? "," : "");
		buffer_append(json, feeder->json.data, feeder->json.length);
	}
	if (count > 1) {
		buffer_prepend(json, "[", 1);
		buffer_append_text(json, "]");
	}
	return json->failed ? 0 : count;
}

int tile_send_queue(struct job *job, struct feeder *feeder, double now) {
	struct buffer json = {0};
	int total = 0;
	for (int count; (count = take_lines(&json, job, feeder, now)); buffer_truncate(&json, 0)) {
		total += count;
		job->has_sent = true;
		if (send_json(job, &json, "") && !tile_appends(job->entry)) {
			remember(job, feeder, &json, now);
		}
	}
	buffer_finish(&json);
	return total;
}

void tile_send_lines(struct job *job, const char *text, size_t bytes, double arrival, double now) {
	const char *start = text + bytes;
	for (int lines = 0; start && lines < MAX_LINES; lines++) {
		start = memrchr(text, '\n', start - text);
	}
	start = start ? start + 1 : text;
	struct feeder feeder = {0};
	if (tile_prepare_feeder(job, &feeder)) {
		feeder_add(&feeder, start, text + bytes - start, arrival);
		feeder_add(&feeder, "\n", 1, arrival);
		tile_send_queue(job, &feeder, now);
	}
	feeder_finish(&feeder);
}
