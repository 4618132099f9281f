#pragma once

#include "client/command/command.h"
#include "client/runner/sources/source.h"

/* What a line makes of a message: data for its expressions, or else fields for its object. */
struct reading {
	cJSON *data, *fields; /* With neither, what was read before still holds. */
	bool appends;         /* The fields add to a history. */
	char warning[256];    /* A doubt, for the log. */
};

/* How a line reads its source. */
struct reading_request {
	/* The line's command, whose `fields` and `reading` are set. NULL if expressions read the data.
	 */
	const struct command *command;
	struct read_options options;
	bool is_remote; /* The format follows the content, and not the defaults of file=. */
	double wall;
};

void reading_finish(struct reading *reading);

/* Each of the following fills in a reading that is all zeros. It needs finishing even on a fault.
 */

bool reading_from_message(struct reading *reading, const struct reading_request *request,
                          const struct message *message, struct fault *fault);

struct stream_message;
bool reading_from_stream(struct reading *reading, const struct reading_request *request,
                         const struct stream_message *message, struct fault *fault);

/* Binds data to the command. `is_event` says that it is one of a stream of messages. */
bool reading_from_data(struct reading *reading, const struct command *command, const cJSON *data,
                       bool is_event, struct fault *fault);

/* Whether it is a calendar or a feed. Their rows depend on the date, and may be incomplete. */
bool reading_is_document(const struct reading_request *request, const struct message *message);

/* Whether reading it may take so long that another process should do it. */
bool reading_is_slow(const struct reading_request *request, const struct message *message);

/* The two ends of such a process: it prints a reading or its fault, and returns an exit status. */
int reading_print(const struct reading_request *request, const struct message *message);
bool reading_from_printed(struct reading *reading, const struct buffer *printed,
                          struct fault *fault);

/* Whether the op adds each value to a history. */
bool op_keeps_history(const struct op *op);
