#include "protocol/json_stream.h"

#include <ctype.h>
#include <string.h>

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

/* A brace at the very start of a line, where the grammar has no place for one. */
static bool starts_another(const struct json_stream *stream, const char *at) {
	if (*at != '{' || stream->scanned == stream->start || at[-1] != '\n') {
		return false;
	}
	bool in_batch = stream->input.data[stream->start] == '[';
	return !strchr("[:,", stream->last) || (stream->last == ',' && stream->depth == 1 && !in_batch);
}

/* Moves `scanned` on. True once it is just past a value. */
static bool scan(struct json_stream *stream) {
	while (stream->scanned < stream->input.length) {
		const char *at = stream->input.data + stream->scanned;
		if ((*at == '\n' && (stream->in_string || stream->depth <= 0)) ||
		    starts_another(stream, at)) {
			return true;
		}
		stream->scanned++;
		stream->line += *at == '\n';
		if (stream->in_string) {
			stream->in_string = stream->escaped || *at != '"';
			stream->escaped = !stream->escaped && *at == '\\';
		} else if (!isspace((unsigned char)*at)) {
			stream->last = *at;
			stream->in_string = *at == '"';
			stream->depth += *at == '{' || *at == '[';
			if ((*at == '}' || *at == ']') && --stream->depth <= 0) {
				return true;
			}
		}
	}
	return false;
}

bool json_stream_next(struct json_stream *stream, bool ended, struct json_piece *piece) {
	bool begun = stream->scanned > stream->start || skip_between(stream, ended);
	if (!begun || !(scan(stream) || ended)) {
		buffer_consume(&stream->input, stream->start);
		stream->scanned -= stream->start;
		stream->start = 0;
		return false;
	}
	*piece = (struct json_piece){stream->input.data + stream->start,
	                             stream->scanned - stream->start, stream->line_of_start};
	stream->start = stream->scanned;
	stream->depth = 0;
	stream->in_string = stream->escaped = false;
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
