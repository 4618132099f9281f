#pragma once

#include <cJSON.h>

#include "client/connection/link.h"
#include "protocol/number.h"

/* The whole reply to most commands, which is therefore recognised without parsing. */
#define REPLY_OK "{\"ok\":true}"

/* Sends a line, and waits for the answer. NULL if the daemon went away. */
const char *reply_await(struct link *link, const char *json, size_t bytes);

/* Runs a query, whose `id` may be NULL. The caller deletes the reply, which is NULL with no daemon.
 */
cJSON *reply_query(struct link *link, const char *op, const char *id);

/* NULL, after a report, unless the line is a JSON object. The caller deletes it. */
cJSON *reply_parse(const char *line);

/* NULL if the command succeeded. */
const char *reply_error(const cJSON *reply);

/* What the daemon accepted but doubts was meant, or NULL. */
const char *reply_warning(const cJSON *reply);

/*
 * Connects, runs one command and reports any failure or warning. On success, sets `reply`, unless
 * that is NULL, to what the caller must delete.
 */
enum status reply_ask(struct link *link, const char *json, size_t bytes, cJSON **reply);

/* Prints the reply, or with a path such as "stats.frames" that result alone, for a shell. */
enum status reply_print(const cJSON *reply, const char *path);

/* A control's value as a script gets it: a toggle's is on or off. NULL if it is no such value. */
const char *reply_value_text(const cJSON *value, char digits[NUMBER_TEXT_BYTES]);

/* Prints an event's `value` in that form, as a line. False if it has none. */
bool reply_print_value(cJSON *event);

/* Appends what the reply's `data` holds. */
enum status reply_decode_data(const cJSON *reply, struct buffer *out);
