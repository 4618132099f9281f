#include "client/run/frame.h"

#include <stdlib.h>
#include <string.h>

#include "client/reply.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"

static void begin_command(struct frame *frame, struct entry *entry) {
	buffer_append_text(&frame->json, frame->json.length ? "," : "[");
	buffer_append(&frame->entries, &entry, sizeof entry);
}

void frame_add_json(struct frame *frame, struct entry *entry, const cJSON *command) {
	char *text = cJSON_PrintUnformatted(command);
	begin_command(frame, entry);
	buffer_append_text(&frame->json, text ? text : "");
	frame->json.failed |= !text;
	free(text);
}

void frame_add_command(struct frame *frame, struct entry *entry, struct command *command) {
	struct fault fault;
	if (command_close(command, &fault)) {
		begin_command(frame, entry);
		buffer_append(&frame->json, command->json.data, command->json.length);
	} else {
		screen_file_report(frame->file, entry->line, fault.message);
	}
}

void frame_add_simple(struct frame *frame, enum op_id op, const char *name, const char *text) {
	cJSON *command = cJSON_CreateObject();
	cJSON_AddStringToObject(command, "op", ops[op].name);
	cJSON_AddStringToObject(command, name, text);
	frame_add_json(frame, NULL, command);
	cJSON_Delete(command);
}

void frame_add_reset(struct frame *frame, struct entry *entry, const char *name) {
	cJSON *command = cJSON_CreateObject();
	cJSON_AddStringToObject(command, "op", ops[OP_SET].name);
	cJSON_AddStringToObject(command, "id", entry_id(entry));
	cJSON_AddNullToObject(command, name);
	frame_add_json(frame, entry, command);
	cJSON_Delete(command);
}

static bool report_refusal(const struct frame *frame, const cJSON *error, frame_filter_fn *filter) {
	double index = json_number(error, "index");
	size_t count = frame->entries.length / sizeof(void *);
	struct entry *entry =
		index >= 0 && index < count ? ((struct entry **)frame->entries.data)[(size_t)index] : NULL;
	const char *message = json_string(error, "message");
	if (!filter(frame->file, entry, error)) {
		return false;
	}
	screen_file_report(frame->file, entry ? entry->line : 0, message ? message : "refused");
	return true;
}

static enum status judge_reply(const struct frame *frame, const cJSON *reply,
                               frame_filter_fn *filter) {
	const cJSON *errors = json_member(reply, "errors"), *error;
	bool refused =
		!errors && reply_error(reply) && report_refusal(frame, json_member(reply, "error"), filter);
	cJSON_ArrayForEach(error, errors) {
		refused |= report_refusal(frame, error, filter);
	}
	return refused ? STATUS_REFUSED : STATUS_DONE;
}

enum status frame_send(struct frame *frame, struct channel *channel, frame_filter_fn *filter) {
	enum status status = STATUS_DONE;
	if (frame->json.length) {
		buffer_append_text(&frame->json, "]");
	}
	if (frame->json.failed || frame->entries.failed) {
		status = report_no_memory();
	} else if (frame->json.length) {
		cJSON *reply = channel_ask(channel, frame->json.data, frame->json.length);
		status = reply ? judge_reply(frame, reply, filter) : STATUS_NO_DAEMON;
		cJSON_Delete(reply);
	}
	buffer_finish(&frame->json);
	buffer_finish(&frame->entries);
	return status;
}
