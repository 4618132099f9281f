#include "client/command/json_text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "protocol/decode.h"
#include "protocol/json_writer.h"
#include "protocol/utf8.h"

/* Appends the character at `at`, which is not printable ASCII, and returns its size. */
static size_t put_unusual(struct buffer *out, const char *at, size_t left) {
	uint32_t codepoint;
	size_t size = utf8_decode(at, left, &codepoint);
	if (size && !utf8_is_control(codepoint)) {
		buffer_append(out, at, size);
		return size;
	}
	char escape[16];
	snprintf(escape, sizeof escape, "\\u%04x", size ? codepoint : 0xfffd);
	buffer_append_text(out, escape);
	return MAX(size, 1);
}

void json_compact(struct buffer *out, const char *json, size_t bytes) {
	bool in_string = false, escaped = false;
	size_t written = 0;
	for (size_t at = 0; at < bytes;) {
		unsigned char c = json[at];
		if (c < 0x7f && (c > ' ' || (c == ' ' && in_string))) {
			in_string ^= c == '"' && !escaped;
			escaped = c == '\\' && !escaped;
			at++;
			continue;
		}
		buffer_append(out, json + written, at - written);
		written = at += in_string || c > ' ' ? put_unusual(out, json + at, bytes - at) : 1;
	}
	buffer_append(out, json + written, bytes - written);
}

cJSON *json_read(const char *json, size_t bytes, struct fault *fault) {
	struct error error;
	size_t offset;
	cJSON *value = json_parse(json, bytes, &offset, &error);
	if (value) {
		return value;
	}
	/* The daemon's advice for this is to use this very program. */
	if (strstr(error.message, "jq -c")) {
		fault_at(fault, 1, "the JSON ends too soon: a bracket or a quote is not closed");
	} else {
		fault_at(fault, input_line_at(json, json + MIN(offset, bytes)), "%s", error.message);
	}
	fault_brief(fault, "not valid JSON");
	return NULL;
}

void json_write(struct buffer *out, const char *key, const cJSON *value) {
	bool is_object = cJSON_IsObject(value);
	if (is_object || cJSON_IsArray(value)) {
		json_open(out, key, is_object ? '{' : '[');
		for (const cJSON *item = value->child; item; item = item->next) {
			json_write(out, is_object ? item->string : NULL, item);
		}
		json_close(out, is_object ? '}' : ']');
	} else if (cJSON_IsString(value)) {
		json_put_string(out, key, value->valuestring);
	} else if (value->valuestring) {
		json_put_raw(out, key, value->valuestring, strlen(value->valuestring));
	} else if (cJSON_IsNumber(value) && isinf(value->valuedouble)) {
		/* As null it would restore a default, where it should be refused. */
		json_put_raw(out, key, "1e999", strlen("1e999"));
	} else if (cJSON_IsNumber(value)) {
		json_put_number(out, key, value->valuedouble);
	} else if (cJSON_IsBool(value)) {
		json_put_boolean(out, key, cJSON_IsTrue(value));
	} else {
		json_put_null(out, key);
	}
}

bool json_replace(cJSON *object, const char *name, cJSON *value) {
	bool is_set = value && (json_member(object, name)
	                            ? cJSON_ReplaceItemInObjectCaseSensitive(object, name, value)
	                            : cJSON_AddItemToObject(object, name, value));
	return json_finish(value, is_set);
}

bool json_append(cJSON *array, cJSON *value) {
	return json_finish(value, cJSON_AddItemToArray(array, value));
}

cJSON *json_finish(cJSON *value, bool complete) {
	if (!complete) {
		cJSON_Delete(value);
	}
	return complete ? value : NULL;
}

bool json_check_command(const char *json, size_t bytes, struct fault *fault) {
	cJSON *command = json_read(json, bytes, fault);
	if (!command) {
		return false;
	}
	struct buffer record = {0};
	struct error error;
	bool valid = record_decode(&record, command, &error) || fault_at(fault, 0, "%s", error.message);
	buffer_finish(&record);
	cJSON_Delete(command);
	return valid;
}

bool json_check_field(enum field_id field, const cJSON *value, struct fault *fault) {
	struct buffer decoded = {0};
	struct error error;
	bool valid =
		value_decode(&decoded, field, value, &error) || fault_at(fault, 0, "%s", error.message);
	buffer_finish(&decoded);
	return valid;
}

bool json_print(const char *json, size_t bytes) {
	struct buffer line = {0};
	json_compact(&line, json, bytes);
	buffer_append_text(&line, "\n");
	bool complete = !line.failed;
	if (complete) {
		fwrite(line.data, 1, line.length, stdout);
	} else {
		report_no_memory();
	}
	buffer_finish(&line);
	return complete;
}

enum status json_print_command(const char *json, size_t bytes) {
	struct fault fault;
	if (!json_check_command(json, bytes, &fault)) {
		return report_fault(&fault);
	}
	return json_print(json, bytes) ? STATUS_DONE : STATUS_REFUSED;
}
