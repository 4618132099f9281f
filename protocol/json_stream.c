#include "protocol/json_stream.h"

#include <ctype.h>
#include <string.h>

#include "protocol/limits.h"
#include "protocol/utf8.h"

/* Moves `start` to the next value. False if none has begun. */
static bool skip_between(struct json_stream *stream, bool ended) {
	const struct buffer *input = &stream->input;
	while (stream->start < input->length) {
		const char *at = input->data + stream->start;
		size_t left = input->length - stream->start;
		if (*at == UTF8_BOM[0] && left < 3 && !ended) {
			break;
		}
		size_t bom = utf8_bom_bytes(at, left);
		if (!bom && !isspace((unsigned char)*at) && *at != ',') {
			stream->scanned = stream->start;
			stream->line_of_start = stream->line;
			return true;
		}
		stream->line += *at == '\n';
		stream->start += bom ? bom : 1;
	}
	stream->scanned = stream->start;
	return false;
}

static bool is_bracket_at_line_start(const struct json_stream *stream, const char *at) {
	return (*at == '{' || *at == '[') && stream->scanned > stream->start && at[-1] == '\n';
}

static bool is_batch(const struct json_stream *stream) {
	return stream->input.data[stream->start] == '[';
}

static bool expects_value(const struct json_stream *stream) {
	const struct json_scan *scan = &stream->scan;
	return scan->last == ',' ? scan->depth > 1 || is_batch(stream)
	                         : scan->last == '[' || scan->last == ':';
}

static void note_inner_line(struct json_stream *stream) {
	struct json_scan *scan = &stream->scan;
	/* The line before held only the bracket that opens a batch. */
	scan->laid_out |= scan->depth == 1 && scan->last == '[';
	if (!scan->inner_offset && !scan->laid_out) {
		scan->inner_offset = stream->scanned - stream->start;
		scan->inner_depth = scan->depth;
		scan->inner_line = stream->line;
	}
}

/* A comma or a closing bracket after the inner value shows that it belongs to this one. */
static void note_separator(struct json_scan *scan) {
	if (scan->inner_offset && scan->depth <= scan->inner_depth) {
		scan->inner_offset = 0;
		scan->laid_out = true;
	}
}

/* Notes the value of an "op". False if it cannot be one of this value's own commands. */
static bool note_command(struct json_stream *stream) {
	struct json_scan *scan = &stream->scan;
	scan->op_depth = scan->op_depth ? scan->op_depth : scan->depth;
	return scan->depth == scan->op_depth && (scan->depth != 2 || is_batch(stream));
}

static void scan_in_string(struct json_stream *stream, const char *at) {
	struct json_scan *scan = &stream->scan;
	scan->in_string = scan->escaped || *at != '"';
	scan->escaped = !scan->escaped && *at == '\\';
	scan->after_op =
		!scan->in_string && stream->scanned - stream->start >= 4 && memcmp(at - 3, "\"op", 3) == 0;
}

/* Takes a character outside strings that is not white space. True if the value ends with it. */
static bool scan_token(struct json_stream *stream, char c) {
	struct json_scan *scan = &stream->scan;
	bool is_foreign = c == '"' && scan->after_op && scan->last == ':' && !note_command(stream);
	bool closes = c == '}' || c == ']';
	if (closes || c == ',') {
		note_separator(scan);
	}
	scan->last = c;
	scan->in_string = c == '"';
	scan->after_op &= c == ':';
	scan->depth += (c == '{' || c == '[') - closes;
	if (scan->inner_offset && (is_foreign || scan->depth > LIMIT_NESTING)) {
		return true;
	}
	return closes && scan->depth <= 0;
}

/* Moves `scanned` on. True once the value is closed, or is known to be broken. */
static bool scan_value(struct json_stream *stream) {
	const struct json_scan *scan = &stream->scan;
	while (stream->scanned < stream->input.length) {
		const char *at = stream->input.data + stream->scanned;
		if (*at == '\n' && (scan->in_string || scan->depth <= 0)) {
			return true;
		}
		if (is_bracket_at_line_start(stream, at)) {
			if (!expects_value(stream)) {
				return true;
			}
			note_inner_line(stream);
		}
		stream->scanned++;
		stream->line += *at == '\n';
		if (scan->in_string) {
			scan_in_string(stream, at);
		} else if (!isspace((unsigned char)*at) && scan_token(stream, *at)) {
			return true;
		}
	}
	return false;
}

bool json_stream_next(struct json_stream *stream, bool ended, struct json_piece *piece) {
	bool begun = stream->scanned > stream->start || skip_between(stream, ended);
	if (!begun || !(scan_value(stream) || ended)) {
		buffer_consume(&stream->input, stream->start);
		stream->scanned -= stream->start;
		stream->start = 0;
		return false;
	}
	/* Only a value that is broken still has an inner line. */
	if (stream->scan.inner_offset) {
		stream->scanned = stream->start + stream->scan.inner_offset;
		stream->line = stream->scan.inner_line;
	}
	*piece = (struct json_piece){stream->input.data + stream->start,
	                             stream->scanned - stream->start, stream->line_of_start};
	stream->start = stream->scanned;
	stream->scan = (struct json_scan){0};
	return true;
}

/* Moves past `expected`, with any white space in between. */
static bool take_text(const char **at, const char *end, const char *expected) {
	const char *next = *at;
	for (; *expected && next < end; next++) {
		if (*next == *expected) {
			expected++;
		} else if ((unsigned char)*next > ' ') {
			return false;
		}
	}
	*at = next;
	return !*expected;
}

/* If the piece is what `dump` answers, finds the text between the brackets of its commands. */
static bool find_dumped_commands(struct json_piece piece, const char **start, const char **end) {
	const char *at = piece.text, *last = at + piece.length;
	if (!take_text(&at, last, "{") || last[-1] != '}') {
		return false;
	}
	take_text(&at, last, "\"ok\":true,");
	if (!take_text(&at, last, "\"commands\":[")) {
		return false;
	}
	*start = at;
	*end = memrchr(at, ']', last - at);
	return *end;
}

/* Line ends stay, so that lines keep their numbers. */
static void blank_out(struct json_stream *stream, const char *start, const char *end) {
	for (char *at = stream->input.data + (start - stream->input.data); at < end; at++) {
		*at = *at == '\n' ? '\n' : ' ';
	}
}

bool json_stream_next_request(struct json_stream *stream, bool ended, struct json_piece *piece) {
	for (const char *start, *end; json_stream_next(stream, ended, piece);) {
		if (!find_dumped_commands(*piece, &start, &end)) {
			return true;
		}
		blank_out(stream, piece->text, start);
		blank_out(stream, end, piece->text + piece->length);
		stream->start = stream->scanned = piece->text - stream->input.data;
		stream->line = piece->line;
	}
	return false;
}
