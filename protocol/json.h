#pragma once

#include <cJSON.h>

#include "protocol/error.h"

/*
 * Parses exactly one JSON value with cJSON, after refusing what cJSON would let through or mangle:
 * invalid UTF-8, NULs, bad escapes, and more nesting or values than the limits allow.
 * On failure, returns NULL and sets `offset`, unless that is NULL, to the byte at fault.
 */
cJSON *json_parse(const char *text, size_t length, size_t *offset, struct error *error);

/*
 * Has each number of 16 digits or more remember how `text`, which `json` was parsed from, wrote it.
 * json_parse has done this. False if memory runs out.
 */
bool json_keep_digits(cJSON *json, const char *text, size_t length);

/* Those digits, or NULL for any other value. */
static inline const char *json_digits(const cJSON *json) {
	return cJSON_IsNumber(json) ? json->valuestring : NULL;
}

/* Makes strings of all such numbers within `json`, since cJSON would print them rounded. */
void json_quote_digits(cJSON *json);

static inline cJSON *json_member(const cJSON *object, const char *name) {
	return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* NULL unless the member is there and a string. */
static inline char *json_string(const cJSON *object, const char *name) {
	return cJSON_GetStringValue(json_member(object, name));
}

/* NAN unless the member is there and a number. */
static inline double json_number(const cJSON *object, const char *name) {
	return cJSON_GetNumberValue(json_member(object, name));
}
