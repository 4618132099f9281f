/* One JSON value, or several one after another, which become an array. */

#include <math.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/data/encoding.h"
#include "client/data/parser.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

/* From 2 to the power of 53 on, a double no longer holds every integer. */
#define LEAST_INEXACT_INTEGER 9007199254740992.0

/* Commas and brackets in strings count too, which errs on the safe side. */
static bool has_too_many_values(const char *text) {
	size_t count = 0;
	for (; (text = strpbrk(text, ",[{\n")); text++) {
		count += *text != '\n' || !strchr(" \t\n]}", text[1]);
	}
	return count > DATA_MAX_VALUES;
}

/* Moves to the next value or key. */
static void skip_punctuation(struct text_line *text) {
	for (; *text->at && (strchr(",:]}", *text->at) || (unsigned char)*text->at <= ' ');
	     text->at++) {
		text->line += *text->at == '\n';
	}
}

static void skip_string(struct text_line *text) {
	const char *at = text->at + 1;
	for (; *at && *at != '"'; at++) {
		at += *at == '\\' && at[1];
		text->line += *at == '\n';
	}
	text->at = at + (*at != '\0');
}

/*
 * Adds what cJSON drops, as data.h describes it: lines, and digits, since a double would change the
 * version 1.10. The text has been parsed already, so the tree tells what comes next.
 */
static bool annotate(cJSON *value, struct text_line *text) {
	text->at += strncmp(text->at, UTF8_BOM, 3) == 0 ? 3 : 0;
	skip_punctuation(text);
	if (value->string) {
		skip_string(text);
		skip_punctuation(text);
	}
	if (cJSON_IsNumber(value)) {
		value->valueint = (int)text->line;
		size_t length = strspn(text->at, "+-.0123456789eE");
		value->valuestring = strndup(text->at, length);
		text->at += length;
		return value->valuestring;
	}
	if (cJSON_IsBool(value) || cJSON_IsNull(value)) {
		text->at += strnlen(text->at, cJSON_IsFalse(value) ? strlen("false") : strlen("true"));
		return true;
	}
	value->valueint = (int)text->line;
	if (cJSON_IsString(value)) {
		skip_string(text);
		return true;
	}
	text->at += *text->at != '\0';
	for (cJSON *item = value->child; item; item = item->next) {
		if (!annotate(item, text)) {
			return false;
		}
	}
	return true;
}

/* An expression would round them, so such numbers are text. */
static void quote_long_integers(cJSON *value) {
	if (cJSON_IsNumber(value) && fabs(value->valuedouble) >= LEAST_INEXACT_INTEGER &&
	    !strpbrk(value->valuestring, ".eE")) {
		value->type = cJSON_String;
	}
	for (cJSON *item = value->child; item; item = item->next) {
		quote_long_integers(item);
	}
}

static bool refuse_syntax(struct text_line start, const char *at, struct fault *fault) {
	unsigned long line = start.line - 1 + input_line_at(start.at, at);
	if (!*at || !*words_skip_space(at + 1)) {
		return fault_at(fault, line, "not valid JSON: it ends too soon, or with a stray character");
	}
	return fault_at(fault, line, "not valid JSON: %.*s", (int)MIN(strcspn(at, "\n"), 24), at);
}

/* Appends the value at `text` to `values`, and moves past it. `end` is the text's NUL. */
static bool take_value(cJSON *values, struct text_line *text, const char *end,
                       struct fault *fault) {
	const char *stop = text->at;
	cJSON *value = cJSON_ParseWithLengthOpts(text->at, end - text->at + 1, &stop, false);
	if (!value) {
		return refuse_syntax(*text, stop, fault);
	}
	struct text_line start = *text;
	if (!json_append(values, value) || !annotate(value, &start)) {
		return fault_no_memory(fault);
	}
	quote_long_integers(value);
	bool is_closed = strchr("]}\"", stop[-1]);
	if (!is_closed && !strchr(" \t\r\n,", *stop)) {
		return refuse_syntax(*text, stop, fault);
	}
	stop += strspn(stop, " \t\r\n,");
	*text = (struct text_line){stop, text->line - 1 + input_line_at(text->at, stop)};
	return true;
}

cJSON *json_data_parse(const struct data_request *request, struct text_line text,
                       struct fault *fault) {
	bool valid = (*words_skip_space(text.at) || data_refuse_empty(fault)) &&
	             (!has_too_many_values(text.at) || data_refuse_size(fault)) &&
	             encoding_check_utf8(text.at, text.line, fault);
	cJSON *values = valid ? data_complete(cJSON_CreateArray(), true, fault) : NULL;
	if (!values) {
		return NULL;
	}
	const char *end = strchr(text.at, '\0');
	for (size_t count = 0; valid && *text.at; count++) {
		valid = (count < DATA_MAX_VALUES || data_refuse_size(fault)) &&
		        take_value(values, &text, end, fault);
	}
	if (!valid || values->child->next) {
		return json_finish(values, valid);
	}
	cJSON *only = cJSON_DetachItemViaPointer(values, values->child);
	cJSON_Delete(values);
	return only;
}
