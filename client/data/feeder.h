#pragma once

#include "client/command/command.h"

/*
 * Turns a stream of bytes into a command for each line, and keeps the lines until they are
 * delivered. It does no input or output. Times are seconds on any steady clock.
 */
struct feeder {
	enum field_id field;  /* The one that each line is for. */
	struct buffer fields; /* The command's JSON, still open, and without `age`. */
	double given_age;
	struct buffer json;    /* What feeder_fields and feeder_peek last made. */
	struct buffer partial; /* The line that has not ended yet. */
	struct buffer queue;   /* Whole lines, each after a header. */
	size_t queue_start;
	unsigned long line; /* The number of the partial line. */
	bool too_long, after_return;
	enum return_meaning {
		RETURN_UNDECIDED,
		RETURN_ENDS_LINE,
		RETURN_OVERWRITES,
	} returns;
	double first_return_at;
};

enum feeder_result {
	FEEDER_EMPTY,
	FEEDER_COMMAND,  /* It is in `json`, as one line with no newline. */
	FEEDER_BAD_LINE, /* The fault says why. */
};

/*
 * `command` is as command_parse left it, with no file, and is not needed afterwards. The feeder
 * needs finishing even on a fault.
 */
bool feeder_init(struct feeder *feeder, const struct command *command, struct fault *fault);
void feeder_finish(struct feeder *feeder);

/* Makes `json` the command with no value, which shows a widget at once. False without memory. */
bool feeder_fields(struct feeder *feeder);

/* Takes bytes as they arrive. Past 2 MiB of undelivered lines, the oldest are dropped. */
void feeder_add(struct feeder *feeder, const char *data, size_t bytes, double now);

/* Ends the stream, so that a last line needs no newline. Another stream may follow. */
void feeder_end(struct feeder *feeder, double now);

/*
 * Looks at the oldest line, and sets `line` to its number. One that has waited gets an `age`. It
 * stays the oldest until feeder_pop, so it can be sent again to a daemon that went away.
 */
enum feeder_result feeder_peek(struct feeder *feeder, double now, unsigned long *line,
                               struct fault *fault);
void feeder_pop(struct feeder *feeder);

/* When feeder_peek will have a line even if no more bytes come. Usually INFINITY. */
double feeder_due(const struct feeder *feeder);
