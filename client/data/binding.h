#pragma once

#include "client/command/command.h"
#include "client/data/data.h"
#include "client/data/shape.h"

/*
 * The one place where data becomes a command, by the shape that the op declares, and with the
 * command's pick=, by= and timezone=. The data is only read. A doubt goes to the command's warning.
 */

/* Puts the op's payload. NULL or null is a missing value, or no rows. */
bool binding_apply(struct command *command, const cJSON *data, struct fault *fault);

/* Takes one message of a stream. A chart or a log appends it, and any other op applies it. */
bool binding_append(struct command *command, const cJSON *data, struct fault *fault);

/*
 * Tells a request what the command expects of a table, for data that no expression will see. The
 * first row is then not taken for a header unless it is one.
 */
void binding_prepare(const struct command *command, struct data_request *request);

/* How the op reads a table whose format nobody named. */
enum fallback binding_table_fallback(const struct op *op);
