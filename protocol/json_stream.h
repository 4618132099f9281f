#pragma once

#include "protocol/buffer.h"

/*
 * Finds the JSON values in text as people write it: one a line, pretty-printed, or run together.
 * It only frames them; json_parse judges each. Start with `{.line = 1}`, and append to `input`.
 */
struct json_stream {
	struct buffer input;
	size_t start, scanned; /* Offsets into input. */
	int depth;
	bool in_string, escaped;
	char last; /* The latest character outside strings that is not white space. */
	unsigned long line, line_of_start;
};

struct json_piece {
	const char *text; /* Good until input next changes. */
	size_t length;
	unsigned long line; /* Where it starts. */
};

/*
 * The next value, if all of it has arrived. With `ended`, whatever is left counts as one.
 * A value that is broken ends where the next line plainly starts another, so the rest still runs.
 */
bool json_stream_next(struct json_stream *stream, bool ended, struct json_piece *piece);

/* The same, but a `dump` comes a command at a time, as all of it may be too much for one line. */
bool json_stream_next_request(struct json_stream *stream, bool ended, struct json_piece *piece);
