#pragma once

#include "protocol/buffer.h"

/*
 * Finds the JSON values in text as people write it: one a line, pretty-printed, or run together.
 * It only frames them; json_parse judges each. Start with `{.line = 1}`, and append to `input`.
 */
struct json_stream {
	struct buffer input;
	size_t start, scanned; /* Offsets into input. */
	unsigned long line, line_of_start;
	/* What has been seen of the value that begins at `start`. */
	struct json_scan {
		int depth;
		bool in_string, escaped;
		char last;     /* The latest character outside strings that is not white space. */
		bool after_op; /* The latest string was "op". */
		int op_depth;  /* How deep its commands are; 0 until one has been seen. */
		bool laid_out; /* It is plainly meant to have brackets at the starts of its lines. */
		/* An inner line that starts with a bracket, which is the next value if this one is cut. */
		size_t inner_offset; /* From `start`; 0 for none. */
		int inner_depth;
		unsigned long inner_line;
	} scan;
};

struct json_piece {
	const char *text; /* Good until input next changes. */
	size_t length;
	unsigned long line; /* Where it starts. */
};

/*
 * The next value, if all of it has arrived. With `ended`, whatever is left counts as one.
 * A value that is cut short ends where a line starts another, so the rest still runs.
 */
bool json_stream_next(struct json_stream *stream, bool ended, struct json_piece *piece);

/* The same, but a `dump` comes a command at a time, as all of it may be too much for one line. */
bool json_stream_next_request(struct json_stream *stream, bool ended, struct json_piece *piece);
