#pragma once

#include "client/command/command.h"
#include "client/data/table/table.h"

/* The binding's parts: each puts a table, or a text, into a command of one shape. */

typedef bool bind_function(struct command *command, const struct table *table, struct fault *fault);

bind_function bind_value, bind_pairs, bind_rows, bind_records, bind_lines, bind_series;

/* For a table with keys: each name, with the value of its latest row. */
bind_function bind_latest_pairs;

/* Appends the one row of a table to a chart's samples, or all of its rows to a log's lines. */
bind_function bind_next_sample, bind_next_lines;

/* These may overwrite the text. */
bool bind_text_value(struct command *command, char *text, struct fault *fault);
bool bind_text_lines(struct command *command, char *text, struct fault *fault);
bool bind_text_samples(struct command *command, char *text, struct fault *fault);
bool bind_next_text(struct command *command, char *text, struct fault *fault);

/* Whether an op of pairs takes one value alone: for the name that it has, or as a timeline does. */
bool bind_takes_lone_state(const struct command *command);

/* The names of the fields that a record has, in their order. */
void bind_record_names(const struct op *op, struct names *names);

void bind_warn_of_limit(struct command *command, size_t sample_count);

static inline bool bind_put_payload(struct command *command, cJSON *value, struct fault *fault) {
	return command_put(command, fields[command->op->payload].name, value, fault);
}
