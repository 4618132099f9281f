#pragma once

#include "client/data/parser.h"
#include "protocol/json_stream.h"

/*
 * Cuts a stream of bytes into messages, and keeps them until they are taken. A message is a line,
 * or with a JSON format a value, however it is spread over lines. This does no input or output.
 * Times are seconds on any steady clock.
 */
struct stream {
	enum framing framing;
	bool may_overwrite; /* A carriage return may redraw its line, as in a log. */
	bool expects_header;
	unsigned long skipped_lines;
	struct buffer partial;     /* The line that has not ended yet. */
	struct json_stream values; /* With FRAMING_JSON, it takes that place. */
	struct buffer header;      /* With FRAMING_ROWS, the first line if it is a header. */
	struct buffer titles;      /* The lines that skip= left out. */
	struct buffer queue;       /* Whole messages, each after a struct entry. */
	size_t queue_start;
	unsigned long line; /* The number of the partial line. */
	bool too_long, after_return, has_rows;
	enum return_meaning {
		RETURN_UNDECIDED,
		RETURN_ENDS_LINE,
		RETURN_OVERWRITES,
	} returns;
	double first_return_at;
};

struct stream_message {
	/* A C string, good until the stream next changes. NULL if it was too long to keep. */
	const char *text;
	size_t length;
	unsigned long line;
	double arrival;
	bool has_header; /* The text is the stream's header, and then the row. */
};

/* The options say how it is cut, and are not needed afterwards. */
void stream_init(struct stream *stream, const struct read_options *options, bool returns_overwrite);
void stream_finish(struct stream *stream);

/* Takes bytes as they arrive. Past 2 MiB of messages that were not taken, the oldest are dropped.
 */
void stream_add(struct stream *stream, const char *bytes, size_t length, double now);

/* Ends the stream, so that a last line needs no newline. Another stream may follow. */
void stream_end(struct stream *stream, double now);

/* When stream_peek will have a message even if no more bytes come. Usually INFINITY. */
double stream_due(const struct stream *stream);

/*
 * Looks at the oldest message. False if there is none. It stays the oldest until stream_pop, so it
 * can be sent again to a daemon that went away.
 */
bool stream_peek(struct stream *stream, double now, struct stream_message *message);
void stream_pop(struct stream *stream);

/* data_parse for a message. The stream has already done what the request's skip= says. */
cJSON *stream_parse(const struct stream_message *message, const struct data_request *request,
                    struct fault *fault);
