#include "client/runner/grafana/importer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/grafana/line.h"
#include "protocol/number.h"

static const char *keep(struct importer *importer, char *text) {
	buffer_append(&importer->kept, &text, sizeof text);
	memory_check(importer->kept.failed ? NULL : text);
	return text;
}

PRINTF_LIKE(2, 0)
static const char *keep_formatted(struct importer *importer, const char *format, va_list values) {
	char *text;
	return keep(importer, vasprintf(&text, format, values) < 0 ? NULL : text);
}

const char *importer_format(struct importer *importer, const char *format, ...) {
	va_list values;
	va_start(values, format);
	const char *text = keep_formatted(importer, format, values);
	va_end(values);
	return text;
}

const char *importer_keep(struct importer *importer, struct buffer *text) {
	buffer_append(text, "", 1);
	const char *kept = keep(importer, text->failed ? NULL : text->data);
	*text = (struct buffer){0};
	return kept;
}

void importer_note(struct importer *importer, const char *format, ...) {
	va_list values;
	va_start(values, format);
	const char *what = keep_formatted(importer, format, values);
	va_end(values);
	write_comment(importer, importer_format(importer, "Not carried over: %s", what));
	const char *note =
		importer_format(importer, "%s: not carried over: %s", importer->subject, what);
	buffer_append_text(importer->notes, one_line(importer, note, 400));
	buffer_append_text(importer->notes, "\n");
}

bool importer_refuse(struct importer *importer, const char *format, ...) {
	va_list values;
	va_start(values, format);
	importer->refusal = importer->refusal ?: keep_formatted(importer, format, values);
	va_end(values);
	return false;
}

cJSON *json_at(const cJSON *json, const char *path) {
	while (json && *path) {
		char name[64];
		size_t length = strcspn(path, ".");
		snprintf(name, sizeof name, "%.*s", (int)length, path);
		json = cJSON_IsObject(json) ? json_member(json, name) : NULL;
		path += length + (path[length] == '.');
	}
	return (cJSON *)json;
}

const char *text_at(const cJSON *json, const char *path) {
	return cJSON_GetStringValue(json_at(json, path)) ?: "";
}

bool text_at_is(const cJSON *json, const char *path, const char *text) {
	return strcmp(text_at(json, path), text) == 0;
}

double number_at(const cJSON *json, const char *path) {
	double number = cJSON_GetNumberValue(json_at(json, path));
	if (isnan(number) && !number_parse(text_at(json, path), NULL, &number, NULL)) {
		return NAN;
	}
	return isfinite(number) ? number : NAN;
}

void json_set_at(cJSON *json, const char *path, cJSON *value) {
	if (!value) {
		return;
	}
	for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
		char name[64];
		snprintf(name, sizeof name, "%.*s", (int)MIN(dot - path, 63), path);
		if (!cJSON_IsObject(json_member(json, name))) {
			json_set(json, name, cJSON_CreateObject());
		}
		json = json_member(json, name);
	}
	json_set(json, path, value);
}

cJSON *json_first_at(const cJSON *json, const char *path) {
	const cJSON *array = json_at(json, path);
	return cJSON_IsArray(array) ? array->child : NULL;
}

bool is_one_of(const char *text, const char *words) {
	for (size_t length; *words; words += length + (words[length] == ' ')) {
		length = strcspn(words, " ");
		if (strncmp(text, words, length) == 0 && !text[length]) {
			return true;
		}
	}
	return false;
}
