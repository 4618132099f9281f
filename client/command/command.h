#pragma once

#include <cJSON.h>

#include "client/command/report.h"
#include "client/connection/link.h"
#include "client/data/options.h"
#include "protocol/limits.h"
#include "protocol/ops.h"

/* An op and its fields, with the settings that are for this program and not for the daemon. */
struct command {
	const struct op *op;
	cJSON *fields;     /* An object, with "op". */
	const char *file;  /* What file= names. It has not been read. */
	const char *query; /* A query's bare word: a result to pick, or a screenshot's file. */
	struct read_options reading;
	const struct link *link; /* Where a picture's conversion asks for the screen's size, or NULL. */
	char warning[256];       /* A doubt that reading the data raised, or "". */
};

/*
 * Reads the words OP [ID [NUMBER]] [FIELD=VALUE...], and opens no file. The words must outlive the
 * command, which needs finishing even on a fault.
 */
bool command_parse(struct command *command, char *const *words, int count, struct fault *fault);

/* The = that ends a word's name, or NULL. A key such as /a=b/ may have one of its own. */
const char *command_find_equals(const char *word);

/*
 * Takes over `members`, which may be NULL for none, and adds "op". These two return false when out
 * of memory, and the command needs finishing even then.
 */
bool command_init(struct command *command, const struct op *op, cJSON *members);
bool command_copy(struct command *copy, const struct command *command);

void command_finish(struct command *command);

/* In the following, a name is FIELD, or KEY.FIELD for a table's column or a chart's series. */

/* The field that the name stands for. FIELD_NONE, with the nearest name, if there is none. */
enum field_id command_find_name(const struct op *op, const char *name, struct fault *fault);
bool command_check_name(const struct op *op, const char *name, struct fault *fault);

/* Whether it was given, if only as null. */
bool command_has(const struct command *command, const char *name);

/* Replaces any earlier value. Takes over `value`, which is NULL if there was no memory for it. */
bool command_put(struct command *command, const char *name, cJSON *value, struct fault *fault);
bool command_put_base64(struct command *command, const char *name, const void *data, size_t bytes,
                        struct fault *fault);

/* Appends the field's checked value. Appends nothing if it is absent, null or not valid. */
void command_decode(const struct command *command, enum field_id field, struct buffer *value);

/* Appends the command as one line of JSON, with no newline. */
bool command_write(const struct command *command, struct buffer *line, struct fault *fault);

/* The op's field of that name, or FIELD_NONE. */
enum field_id command_field(const struct op *op, const char *name);

/* The op's field that KEY.FIELD goes into, or FIELD_NONE. */
enum field_id command_keyed_field(const struct op *op);

/* The field that feed gives each line to, or FIELD_NONE. */
enum field_id command_fed_field(const struct op *op);

/* Whether the op takes format= and the other settings that say how to read data. */
bool command_takes_format(const struct op *op);
