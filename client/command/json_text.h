#pragma once

#include "client/command/input.h"
#include "protocol/buffer.h"
#include "protocol/fields.h"
#include "protocol/json.h"

/* Appends valid JSON as one line with no white space, and nothing that a terminal would obey. */
void json_compact(struct buffer *out, const char *json, size_t bytes);

/* Parses one value as the daemon would. The fault's line counts from 1 at `json`. */
cJSON *json_read(const char *json, size_t bytes, struct fault *fault);

/* Appends a value as json_put_string and its like do. A number that has digits keeps them. */
void json_write(struct buffer *out, const char *key, const cJSON *value);

/*
 * These take over `value`, and return false if it or its parent is NULL for lack of memory.
 * json_replace replaces any member of that name.
 */
bool json_replace(cJSON *object, const char *name, cJSON *value);
bool json_append(cJSON *array, cJSON *value);

/* Returns `value` if it is `complete`, and otherwise deletes it and returns NULL. */
cJSON *json_finish(cJSON *value, bool complete);

/* Checks a command against the table of ops, as the daemon would. */
bool json_check_command(const char *json, size_t bytes, struct fault *fault);

/* The same for the value of one field. */
bool json_check_field(enum field_id field, const cJSON *value, struct fault *fault);

/* Writes JSON to standard output as a line. False when out of memory, which it reports. */
bool json_print(const char *json, size_t bytes);

/* What --print does: checks a command, and prints it or reports its fault. */
enum status json_print_command(const char *json, size_t bytes);
