#include "client/data/stream.h"

#include <math.h>
#include <string.h>

#include "client/data/names.h"
#include "client/data/progress.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

#define LINE_BYTES (1 << 20)
#define QUEUE_BYTES (2 << 20)
#define KEPT_TITLE_BYTES 4096
/*
 * In a log, a carriage return redraws the line. But some devices end each line with one, so it does
 * that in a stream that goes on for this long after its first without any newline.
 */
#define UNDECIDED_SECONDS 10

/* Comes before each message of the queue. */
struct entry {
	double arrival;
	unsigned long line;
	size_t bytes; /* With a NUL. 0 for a message that was too long, or did not fit in memory. */
	bool has_header;
};

static void start(struct stream *stream) {
	stream->line = 1;
	stream->after_return = stream->has_rows = stream->too_long = false;
	stream->returns = stream->may_overwrite ? RETURN_UNDECIDED : RETURN_ENDS_LINE;
	stream->first_return_at = INFINITY;
	buffer_truncate(&stream->header, 0);
	buffer_truncate(&stream->titles, 0);
	buffer_finish(&stream->values.input);
	stream->values = (struct json_stream){.line = 1};
}

static bool names_a_heading(const char *list) {
	struct names names = {0};
	bool found = names_parse(&names, list, &(struct fault){0}) && names_have_heading(&names);
	names_finish(&names);
	return found;
}

void stream_init(struct stream *stream, const struct read_options *options,
                 bool returns_overwrite) {
	const struct parser *parser = parser_for_request(&(struct data_request){*options});
	*stream = (struct stream){parser ? parser->framing : FRAMING_LINES, returns_overwrite,
	                          names_a_heading(options->pick) || names_a_heading(options->by)};
	read_options_skip(options, &stream->skipped_lines, &(struct fault){0});
	start(stream);
}

void stream_finish(struct stream *stream) {
	buffer_finish(&stream->partial);
	buffer_finish(&stream->values.input);
	buffer_finish(&stream->header);
	buffer_finish(&stream->titles);
	buffer_finish(&stream->queue);
}

/* `text` is NULL for a message that is lost. */
static void enqueue(struct stream *stream, const char *text, size_t length, unsigned long line,
                    double now) {
	struct buffer *queue = &stream->queue, *header = &stream->header;
	struct entry entry = {now, line, text ? header->length + length + 1 : 0, header->length};
	if (!buffer_reserve(queue, sizeof entry + entry.bytes)) {
		buffer_truncate(queue, queue->length);
		entry.bytes = 0;
	}
	buffer_append(queue, &entry, sizeof entry);
	if (entry.bytes) {
		buffer_append(queue, header->data, header->length);
		buffer_append(queue, text, length);
		buffer_append(queue, "", 1);
	}
}

/* Ends the partial line with a NUL that its length leaves out. NULL without memory. */
static char *partial_text(struct stream *stream) {
	struct buffer *partial = &stream->partial;
	char *end = buffer_reserve(partial, 1);
	if (!end) {
		return NULL;
	}
	*end = '\0';
	if (stream->may_overwrite) {
		partial->length = progress_keep_last_step(partial->data);
	}
	return partial->data;
}

/* Whether the lines, each of which ends with a newline, include the text. */
static bool has_line(const struct buffer *lines, const char *text, size_t length) {
	for (size_t at = 0, own; at < lines->length; at += own + 1) {
		own = (const char *)memchr(lines->data + at, '\n', lines->length - at) - (lines->data + at);
		if (own == length && memcmp(lines->data + at, text, length) == 0) {
			return true;
		}
	}
	return false;
}

static void keep_line(struct buffer *lines, const char *text, size_t length) {
	if (lines->length < KEPT_TITLE_BYTES && buffer_reserve(lines, length + 1)) {
		buffer_append(lines, text, length);
		buffer_append_text(lines, "\n");
	}
}

/* Keeps a first line that is a header. Tools such as vmstat repeat it, and what stands above it. */
static bool is_row(struct stream *stream, const char *text, size_t length) {
	if (!*words_skip_space(text)) {
		return false;
	}
	bool is_first = !stream->has_rows;
	stream->has_rows = true;
	if (is_first && (stream->expects_header || !strpbrk(text, "0123456789"))) {
		keep_line(&stream->header, text, length);
	}
	return !has_line(&stream->header, text, length) && !has_line(&stream->titles, text, length);
}

static void take_line(struct stream *stream, double now) {
	struct buffer *partial = &stream->partial;
	buffer_consume(partial, utf8_bom_bytes(partial->data, partial->length));
	const char *text = partial_text(stream);
	if (text && stream->line <= stream->skipped_lines) {
		keep_line(&stream->titles, text, partial->length);
	} else if (!text || stream->framing != FRAMING_ROWS || is_row(stream, text, partial->length)) {
		enqueue(stream, text, partial->length, stream->line, now);
	}
}

static void end_line(struct stream *stream, double now) {
	if (!stream->too_long) {
		take_line(stream, now);
	}
	buffer_truncate(&stream->partial, 0);
	stream->too_long = false;
	stream->line++;
}

static void add_character(struct stream *stream, char c, double now) {
	if (stream->partial.length == LINE_BYTES) {
		enqueue(stream, NULL, 0, stream->line, now);
		buffer_truncate(&stream->partial, 0);
		stream->too_long = true;
	}
	/* A NUL would cut the text short. As an invalid byte, it is replaced like any other. */
	if (!stream->too_long) {
		buffer_append(&stream->partial, c ? &c : "\xff", 1);
	}
}

static void add_return(struct stream *stream, double now) {
	/* Only a progress meter starts its output with a return. */
	if (stream->returns == RETURN_UNDECIDED && !stream->partial.length) {
		stream->returns = RETURN_OVERWRITES;
	}
	if (stream->returns == RETURN_ENDS_LINE) {
		end_line(stream, now);
		return;
	}
	if (stream->returns == RETURN_OVERWRITES) {
		partial_text(stream);
	}
	stream->first_return_at = MIN(stream->first_return_at, now);
	add_character(stream, '\r', now);
}

static void add_newline(struct stream *stream, double now) {
	if (stream->returns != RETURN_ENDS_LINE || !stream->after_return) {
		stream->returns = stream->may_overwrite ? RETURN_OVERWRITES : RETURN_ENDS_LINE;
		end_line(stream, now);
	}
}

static void add_byte(struct stream *stream, char c, double now) {
	if (c == '\n') {
		add_newline(stream, now);
	} else if (c == '\r') {
		add_return(stream, now);
	} else {
		add_character(stream, c, now);
	}
	stream->after_return = c == '\r';
}

double stream_due(const struct stream *stream) {
	return stream->returns == RETURN_UNDECIDED ? stream->first_return_at + UNDECIDED_SECONDS
	                                           : INFINITY;
}

/* Splits the text that was held back into the lines that its returns end. */
static void decide_returns_end_lines(struct stream *stream, double now) {
	struct buffer held = stream->partial;
	stream->partial = (struct buffer){0};
	stream->returns = RETURN_ENDS_LINE;
	for (size_t i = 0; i < held.length; i++) {
		add_byte(stream, held.data[i], now);
	}
	buffer_finish(&held);
}

/* A value that never ends is dropped, and the next line starts another. */
static void add_values(struct stream *stream, const char *bytes, size_t length, bool ended,
                       double now) {
	struct json_stream *values = &stream->values;
	while (length && (stream->too_long || values->line <= stream->skipped_lines)) {
		stream->too_long &= *bytes != '\n';
		values->line += *bytes++ == '\n';
		length--;
	}
	buffer_append(&values->input, bytes, length);
	for (struct json_piece piece; json_stream_next(values, ended, &piece);) {
		enqueue(stream, piece.length <= LINE_BYTES ? piece.text : NULL, piece.length, piece.line,
		        now);
	}
	if (values->input.length > LINE_BYTES || values->input.failed) {
		enqueue(stream, NULL, 0, values->line_of_start, now);
		buffer_finish(&values->input);
		*values = (struct json_stream){.line = values->line};
		stream->too_long = true;
	}
}

void stream_add(struct stream *stream, const char *bytes, size_t length, double now) {
	while (stream->queue.length - stream->queue_start > QUEUE_BYTES) {
		stream_pop(stream);
	}
	if (stream->framing == FRAMING_JSON) {
		add_values(stream, bytes, length, false, now);
		return;
	}
	for (size_t i = 0; i < length; i++) {
		if (stream->partial.length == LINE_BYTES && isfinite(stream_due(stream))) {
			decide_returns_end_lines(stream, now);
		}
		add_byte(stream, bytes[i], now);
	}
}

void stream_end(struct stream *stream, double now) {
	if (stream->framing == FRAMING_JSON) {
		add_values(stream, "", 0, true, now);
	} else {
		if (stream->returns == RETURN_UNDECIDED) {
			decide_returns_end_lines(stream, now);
		}
		if (stream->partial.length || stream->too_long) {
			end_line(stream, now);
		}
	}
	start(stream);
}

static struct entry oldest_entry(const struct stream *stream) {
	struct entry entry;
	memcpy(&entry, stream->queue.data + stream->queue_start, sizeof entry);
	return entry;
}

bool stream_peek(struct stream *stream, double now, struct stream_message *message) {
	if (now >= stream_due(stream)) {
		decide_returns_end_lines(stream, now);
	}
	if (stream->queue_start == stream->queue.length) {
		return false;
	}
	struct entry entry = oldest_entry(stream);
	const char *text = stream->queue.data + stream->queue_start + sizeof entry;
	*message = (struct stream_message){entry.bytes ? text : NULL, entry.bytes - (entry.bytes > 0),
	                                   entry.line, entry.arrival, entry.has_header};
	return true;
}

void stream_pop(struct stream *stream) {
	stream->queue_start += sizeof(struct entry) + oldest_entry(stream).bytes;
	/* Waiting until half is spent keeps the cost of moving the rest constant for each line. */
	if (stream->queue_start * 2 >= stream->queue.length) {
		buffer_consume(&stream->queue, stream->queue_start);
		stream->queue_start = 0;
	}
}

cJSON *stream_parse(const struct stream_message *message, const struct data_request *request,
                    struct fault *fault) {
	if (!message->text) {
		fault_at(fault, 0, "the line is far past the limit of 64 KiB for a text");
		fault_brief(fault, "a message is too long");
		return NULL;
	}
	struct data_request own = *request;
	own.options.skip = "0";
	own.header = message->has_header ? HEADER_GIVES_KEYS : HEADER_ABSENT;
	return data_parse(&own, message->text, message->length, fault);
}
