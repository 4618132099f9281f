#include "client/connection/reply.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "protocol/base64.h"
#include "protocol/json_writer.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

const char *reply_await(struct link *link, const char *json, size_t bytes) {
	/* A daemon that turns a client away says why before it closes, so read even if this fails. */
	link_write_line(link, json, bytes);
	return link_read_line(link);
}

cJSON *reply_parse(const char *line) {
	cJSON *reply = cJSON_Parse(line);
	if (!cJSON_IsObject(reply)) {
		report(STATUS_NO_DAEMON, "the socket's answer is not scanoutd's: %.60s", line);
		cJSON_Delete(reply);
		return NULL;
	}
	return reply;
}

const char *reply_error(const cJSON *reply) {
	if (cJSON_IsTrue(json_member(reply, "ok"))) {
		return NULL;
	}
	const char *message = json_string(json_member(reply, "error"), "message");
	return message ? message : "the daemon refused, and gave no reason";
}

const char *reply_warning(const cJSON *reply) {
	return json_string(reply, "warning");
}

enum status reply_ask(struct link *link, const char *json, size_t bytes, cJSON **reply) {
	enum status status = link_open(link);
	if (status) {
		return status;
	}
	const char *line = reply_await(link, json, bytes);
	if (!line) {
		return link_lost(link);
	}
	if (!reply && strcmp(line, REPLY_OK) == 0) {
		return STATUS_DONE;
	}
	cJSON *parsed = reply_parse(line);
	if (!parsed) {
		return STATUS_NO_DAEMON;
	}
	if (reply_warning(parsed)) {
		report(STATUS_DONE, "warning: %s", reply_warning(parsed));
	}
	const char *error = reply_error(parsed);
	status = error ? report(STATUS_REFUSED, "%s", error) : STATUS_DONE;
	if (reply && !status) {
		*reply = parsed;
	} else {
		cJSON_Delete(parsed);
	}
	return status;
}

static const cJSON *find_result(const cJSON *parent, const char *name) {
	const cJSON *result = json_member(parent, name);
	if (result) {
		return result;
	}
	struct suggestion suggestion = {.typed = name};
	for (result = cJSON_IsObject(parent) ? parent->child : NULL; result; result = result->next) {
		suggestion_offer(&suggestion, result->string);
	}
	report(STATUS_REFUSED, "the answer has no \"%s\"%s", name,
	       suggestion_text(&suggestion, "; leave the word out to see it all"));
	return NULL;
}

static bool print_value(const cJSON *value) {
	if (cJSON_IsString(value)) {
		utf8_make_printable(value->valuestring);
		puts(value->valuestring);
		return true;
	}
	char *json = cJSON_PrintUnformatted(value);
	if (!json) {
		report_no_memory();
		return false;
	}
	bool printed = json_print(json, strlen(json));
	free(json);
	return printed;
}

enum status reply_print(const cJSON *reply, const char *path) {
	for (const char *at = path; at && reply; at = strchr(at, '.') ? strchr(at, '.') + 1 : NULL) {
		char name[48];
		snprintf(name, sizeof name, "%.*s", (int)MIN(strcspn(at, "."), sizeof name - 1), at);
		reply = find_result(reply, name);
	}
	if (!reply) {
		return STATUS_REFUSED;
	}
	if (!cJSON_IsArray(reply)) {
		return print_value(reply) ? STATUS_DONE : STATUS_REFUSED;
	}
	for (const cJSON *item = reply->child; item; item = item->next) {
		if (!print_value(item)) {
			return STATUS_REFUSED;
		}
	}
	return STATUS_DONE;
}

const char *reply_value_text(const cJSON *value, char digits[NUMBER_TEXT_BYTES]) {
	return cJSON_IsBool(value)     ? cJSON_IsTrue(value) ? "on" : "off"
	       : cJSON_IsNumber(value) ? number_format(digits, value->valuedouble)
	                               : cJSON_GetStringValue(value);
}

bool reply_print_value(cJSON *event) {
	char digits[NUMBER_TEXT_BYTES];
	if (json_string(event, "value")) {
		utf8_make_printable(json_string(event, "value"));
	}
	const char *text = reply_value_text(json_member(event, "value"), digits);
	return text && puts(text) >= 0;
}

enum status reply_decode_data(const cJSON *reply, struct buffer *out) {
	const char *data = json_string(reply, "data");
	if (!data || base64_decode(out, data)) {
		return report(STATUS_REFUSED, "the daemon's answer holds no picture");
	}
	return out->failed ? report_no_memory() : STATUS_DONE;
}

cJSON *reply_query(struct link *link, const char *op, const char *id) {
	struct buffer request = {0};
	json_open(&request, NULL, '{');
	json_put_string(&request, "op", op);
	if (id) {
		json_put_string(&request, "id", id);
	}
	json_close(&request, '}');
	const char *line =
		link->fd >= 0 && !request.failed ? reply_await(link, request.data, request.length) : NULL;
	buffer_finish(&request);
	return line ? cJSON_Parse(line) : NULL;
}
