#pragma once

#include <cJSON.h>

#include "protocol/error.h"

/*
 * Parses exactly one JSON value with cJSON, after refusing what cJSON would let through or mangle:
 * invalid UTF-8, NULs, bad escapes, and more nesting or values than the limits allow.
 * On failure, returns NULL and sets `offset`, unless that is NULL, to the byte at fault.
 */
cJSON *json_parse(const char *text, size_t length, size_t *offset, struct error *error);
