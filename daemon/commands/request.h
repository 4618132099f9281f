#pragma once

#include "base/budget.h"
#include "protocol/record.h"

/* One line: its commands once checked, and the parts of its reply. */
struct request {
	struct budget *budget;
	struct buffer records; /* One after another. */
	struct buffer seq;     /* The last one that the line gave, as a value. */
	bool batch;
	bool indexed;    /* It has several commands, so each error and warning says which it is for. */
	bool has_query;  /* Its reply has results. */
	bool must_reply; /* It is answered on a quiet connection too. */
	bool ran_out;    /* It was refused for want of memory. */

	size_t applied;
	struct buffer results; /* JSON: a lone command's members, or a batch's slots. */
	struct buffer errors;  /* JSON objects, separated by commas. */
	size_t error_count, first_error_bytes;
	struct error first_error;
	size_t first_error_index;
	struct buffer warnings; /* JSON objects, as `errors` is. */
	size_t warning_count;
	struct error first_warning;
};

void request_init(struct request *request, struct budget *budget);
void request_finish(struct request *request);

/* Makes it ready for another line. */
void request_reset(struct request *request);

/* Leaves either errors or records. It touches nothing but the request, so any thread may run it. */
void request_parse(struct request *request, const char *line, size_t length);

/* `index` is the command's place in a batch. A fault of the line as a whole has none. */
#define NO_INDEX SIZE_MAX
void request_add_error(struct request *request, const struct error *error, size_t index);

/* The command at `index` was carried out, but cannot be what was meant. */
void request_add_warning(struct request *request, const struct error *warning, size_t index);

/* In a batch with a query, each command's results go between these. `error` may be NULL. */
void request_open_slot(struct request *request, const struct record *record,
                       const struct error *error);
void request_close_slot(struct request *request);

/* Turns `results` into the reply's whole line, and returns it. It fails only if malloc does. */
struct buffer *request_reply(struct request *request);
