#include "client/runner/screen/reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/data/binding.h"
#include "client/data/payload.h"
#include "client/data/stream.h"
#include "client/runner/base/memory.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

/* JSON is read quickly at any size that a source allows, and other formats up to this size. */
#define QUICK_BYTES (64 << 10)

void reading_finish(struct reading *reading) {
	cJSON_Delete(reading->data);
	cJSON_Delete(reading->fields);
	*reading = (struct reading){0};
}

bool op_keeps_history(const struct op *op) {
	return op_has_field(op, F_WINDOW) || op_has_field(op, F_HISTORY);
}

/* Data that is a single sample, with no time and no label, would be all that a chart ever had. */
static void append_lone_sample(struct reading *reading, const struct op *op) {
	cJSON *samples = json_member(reading->fields, "values");
	if (op_has_field(op, F_WINDOW) && cJSON_GetArraySize(samples) == 1 &&
	    cJSON_IsArray(samples->child) && !cJSON_IsArray(json_member(reading->fields, "times")) &&
	    !cJSON_IsArray(json_member(reading->fields, "labels"))) {
		json_set(reading->fields, "value", cJSON_DetachItemFromArray(samples, 0));
		cJSON_DeleteItemFromObjectCaseSensitive(reading->fields, "values");
	}
	reading->appends |= op_has_field(op, F_WINDOW) && (json_member(reading->fields, "value") ||
	                                                   json_member(reading->fields, "rows"));
}

/* Keeps what was added to the copy of a command, and finishes the copy. */
static bool keep_additions(struct reading *reading, struct command *copy,
                           const struct command *command, bool valid) {
	reading->fields = valid ? cJSON_CreateObject() : NULL;
	for (cJSON *member = copy->fields->child, *next; valid && member; member = next) {
		next = member->next;
		if (!cJSON_Compare(member, json_member(command->fields, member->string), true)) {
			cJSON_AddItemToArray(reading->fields, cJSON_DetachItemViaPointer(copy->fields, member));
		}
	}
	if (*copy->warning) {
		snprintf(reading->warning, sizeof reading->warning, "%s", copy->warning);
	}
	append_lone_sample(reading, command->op);
	command_finish(copy);
	return valid;
}

static bool is_one_sample(const struct op *op, const cJSON *data) {
	return op_has_field(op, F_WINDOW) &&
	       (cJSON_IsNumber(data) || cJSON_IsNull(data) ||
	        (cJSON_IsString(data) && !strchr(data->valuestring, '\n')));
}

bool reading_from_data(struct reading *reading, const struct command *command, const cJSON *data,
                       bool is_event, struct fault *fault) {
	struct command copy;
	command_copy(&copy, command);
	bool adds = (is_event && !cJSON_IsArray(data)) || is_one_sample(command->op, data);
	reading->appends = adds && op_keeps_history(command->op);
	return keep_additions(reading, &copy, command,
	                      (adds ? binding_append : binding_apply)(&copy, data, fault));
}

static struct data_request make_data_request(struct reading *reading,
                                             const struct reading_request *request,
                                             const struct message *message) {
	struct data_request made = {request->options, message->name,    message->content_type,
	                            request->wall,    reading->warning, sizeof reading->warning};
	if (request->command) {
		binding_prepare(request->command, &made);
		made.fallback = request->is_remote ? FALLBACK_JSON_OR_TEXT : FALLBACK_TEXT;
	}
	return made;
}

/* Takes over the data, which is NULL after a fault. */
static bool take_data(struct reading *reading, const struct reading_request *request, cJSON *data,
                      bool is_event, struct fault *fault) {
	if (!data || !request->command) {
		reading->data = data;
		return data;
	}
	bool valid = reading_from_data(reading, request->command, data, is_event, fault);
	cJSON_Delete(data);
	return valid;
}

bool reading_from_stream(struct reading *reading, const struct reading_request *request,
                         const struct stream_message *message, struct fault *fault) {
	struct data_request made = make_data_request(reading, request, &(struct message){0});
	return take_data(reading, request, stream_parse(message, &made, fault), true, fault);
}

static bool read_as_file(struct reading *reading, const struct command *command,
                         const struct message *message, struct fault *fault) {
	struct command copy;
	command_copy(&copy, command);
	copy.file = message->path ? message->path : message->name;
	return keep_additions(reading, &copy, command,
	                      message->path
	                          ? payload_attach(&copy, fault)
	                          : payload_put(&copy, message->bytes, message->length, fault));
}

static bool takes_bytes(const struct op *op) {
	return op->payload && shape_of(op) == SHAPE_NONE;
}

static bool read_bytes(struct reading *reading, const struct reading_request *request,
                       const struct message *message, struct fault *fault) {
	const struct command *command = request->command;
	if (command && (takes_bytes(command->op) || (!request->is_remote && command->op->payload))) {
		return read_as_file(reading, command, message, fault);
	}
	struct data_request made = make_data_request(reading, request, message);
	/* A topic's message may be empty, and is then a missing value. */
	cJSON *data = message->length || message->kind == MESSAGE_POLLED
	                  ? data_parse(&made, message->bytes, message->length, fault)
	                  : cJSON_CreateNull();
	return take_data(reading, request, data, message->kind != MESSAGE_POLLED, fault);
}

bool reading_from_message(struct reading *reading, const struct reading_request *request,
                          const struct message *message, struct fault *fault) {
	bool valid = true;
	if (message->bytes || message->path) {
		valid = read_bytes(reading, request, message, fault);
	} else if (message->data && request->command) {
		valid = reading_from_data(reading, request->command, message->data, false, fault);
	} else if (message->data) {
		reading->data = cJSON_Duplicate(message->data, true);
	}
	if (valid && message->fields) {
		reading->fields = reading->fields ? reading->fields : cJSON_CreateObject();
		json_set_all(reading->fields, message->fields);
	}
	return valid;
}

bool reading_is_document(const struct reading_request *request, const struct message *message) {
	struct data_request made = make_data_request(&(struct reading){0}, request, message);
	const struct parser *parser = message->bytes ? parser_for_request(&made) : NULL;
	return parser && parser->needs_runner;
}

/* A calendar of a few lines can have a great many occurrences. */
bool reading_is_slow(const struct reading_request *request, const struct message *message) {
	if (!message->bytes) {
		return message->path;
	}
	bool is_long = message->length > QUICK_BYTES;
	return (request->command && request->command->op->payload == F_DATA) ||
	       reading_is_document(request, message) ||
	       (is_long &&
	        !strchr("{[", message->bytes[utf8_bom_bytes(message->bytes, message->length)]));
}

int reading_print(const struct reading_request *request, const struct message *message) {
	struct reading reading = {0};
	struct fault fault;
	cJSON *printed = cJSON_CreateObject();
	if (reading_from_message(&reading, request, message, &fault)) {
		cJSON_AddItemToObject(printed, reading.data ? "data" : "fields",
		                      reading.data ? reading.data : reading.fields);
		json_set_string(printed, "warning", reading.warning);
	} else {
		json_set_string(printed, "message", fault.message);
		json_set_string(printed, "brief", fault.brief);
	}
	struct buffer text = {0};
	json_write(&text, NULL, printed);
	return !text.failed && fwrite(text.data, 1, text.length, stdout) == text.length &&
	               fflush(stdout) == 0
	           ? STATUS_DONE
	           : STATUS_REFUSED;
}

bool reading_from_printed(struct reading *reading, const struct buffer *printed,
                          struct fault *fault) {
	cJSON *json = cJSON_ParseWithLength(printed->data, printed->length);
	const char *warning = json_string(json, "warning"), *brief = json_string(json, "brief");
	reading->data = cJSON_DetachItemFromObjectCaseSensitive(json, "data");
	reading->fields = cJSON_DetachItemFromObjectCaseSensitive(json, "fields");
	snprintf(reading->warning, sizeof reading->warning, "%s", warning ? warning : "");
	bool valid = warning;
	if (!valid) {
		fault_at(fault, 0, "%s", brief ? json_string(json, "message") : "it could not be read");
		fault_brief(fault, brief ? brief : "it could not be read");
	}
	cJSON_Delete(json);
	return valid;
}
