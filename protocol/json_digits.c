/* Keeping the digits of numbers that a double would round, such as order numbers. */

#include "protocol/json.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "protocol/number.h"

/* A double has every whole number below this, and number_format writes it with no exponent. */
#define LEAST_LONG_NUMBER 1e15

struct cursor {
	const char *at, *end;
};

static bool is_long(const cJSON *json) {
	return (json->type & cJSON_Number) && fabs(json->valuedouble) >= LEAST_LONG_NUMBER;
}

static bool holds_long_number(const cJSON *json) {
	const cJSON *item = json->child;
	while (item && !holds_long_number(item)) {
		item = item->next;
	}
	return item || is_long(json);
}

/* Moves past the next number outside a string, and returns where it starts. */
static const char *take_number(struct cursor *cursor) {
	bool in_string = false;
	for (; cursor->at < cursor->end; cursor->at++) {
		char c = *cursor->at;
		if (!in_string && (c == '-' || isdigit((unsigned char)c))) {
			break;
		}
		in_string ^= c == '"';
		cursor->at += c == '\\';
	}
	const char *start = cursor->at;
	while (cursor->at < cursor->end && *cursor->at && strchr("0123456789+-.eE", *cursor->at)) {
		cursor->at++;
	}
	return start;
}

static bool attach_digits(cJSON *json, struct cursor *cursor) {
	for (cJSON *item = json->child; item; item = item->next) {
		if (!attach_digits(item, cursor)) {
			return false;
		}
	}
	if (!cJSON_IsNumber(json)) {
		return true;
	}
	const char *start = take_number(cursor);
	size_t length = cursor->at - start;
	char own[NUMBER_TEXT_BYTES];
	if (!is_long(json) || memchr(start, 'e', length) || memchr(start, 'E', length) ||
	    (strlen(number_format(own, json->valuedouble)) == length && !memcmp(own, start, length) &&
	     fabs(json->valuedouble) < 0x1p53)) {
		return true;
	}
	/* cJSON frees and copies this member whatever the type. */
	json->valuestring = cJSON_malloc(length + 1);
	if (json->valuestring) {
		memcpy(json->valuestring, start, length);
		json->valuestring[length] = '\0';
	}
	return json->valuestring;
}

bool json_keep_digits(cJSON *json, const char *text, size_t length) {
	return !holds_long_number(json) || attach_digits(json, &(struct cursor){text, text + length});
}

void json_quote_digits(cJSON *json) {
	if (json_digits(json)) {
		json->type ^= cJSON_Number | cJSON_String;
	}
	for (cJSON *item = json->child; item; item = item->next) {
		json_quote_digits(item);
	}
}
