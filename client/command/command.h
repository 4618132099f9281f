#pragma once

#include <cJSON.h>

#include "client/command/report.h"
#include "client/connection/link.h"
#include "client/data/options.h"
#include "client/data/table.h"
#include "protocol/ops.h"

/* The words OP [ID [NUMBER]] [FIELD=VALUE...], on their way to being JSON. */
struct command {
	const struct op *op;
	struct buffer json; /* An object that is still open, so that members can be added. */
	cJSON *fields;      /* An object, with "op". */
	bool given[FIELD_COUNT];
	const char *file;  /* What file= names. It has not been read. */
	const char *query; /* A query's bare word: a result to pick, or a screenshot's file. */
	struct table_options table;
	struct read_options reading;
	const struct link *link; /* Where a picture's conversion asks for the screen's size, or NULL. */
	char warning[256];       /* A doubt that reading the file raised, or "". */
};

/* Opens no file. The words must outlive the command, which needs finishing even on a fault. */
bool command_parse(struct command *command, char *const *words, int count, struct fault *fault);
void command_finish(struct command *command);

/* Copies a command that is still open. The copy needs finishing too. */
void command_copy(struct command *copy, const struct command *command);

/* The op's field of that name, or FIELD_NONE. */
enum field_id command_field(const struct op *op, const char *name);

/* The field that feed gives each line to, or FIELD_NONE. */
enum field_id command_fed_field(const struct op *op);

/* Whether the op takes format= and the other settings that say how to read a file. */
bool command_takes_format(const struct op *op);

/* Whether the field was given, if only as null. */
bool command_has(const struct command *command, const char *name);

/* Takes over `value`, which is NULL if there was no memory for it. */
bool command_put(struct command *command, const char *name, cJSON *value, struct fault *fault);
bool command_put_base64(struct command *command, const char *name, const void *data, size_t bytes,
                        struct fault *fault);

/* Appends the command as one line of JSON, with no newline. */
bool command_write(const struct command *command, struct buffer *line, struct fault *fault);

/* Ends the JSON object. */
bool command_close(struct command *command, struct fault *fault);
