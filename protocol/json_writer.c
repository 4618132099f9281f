#include "protocol/json_writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "protocol/base64.h"
#include "protocol/number.h"
#include "protocol/utf8.h"

static void put_escape(struct buffer *out, uint32_t codepoint) {
	static const char plain[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
	const char *known = codepoint < 0x80 ? strchr(plain, (int)codepoint) : NULL;
	char escape[16];
	if (known) {
		snprintf(escape, sizeof escape, "\\%c", letters[known - plain]);
	} else {
		snprintf(escape, sizeof escape, "\\u%04x", codepoint);
	}
	buffer_append_text(out, escape);
}

static void put_quoted(struct buffer *out, const char *text) {
	buffer_append_text(out, "\"");
	const char *end = text + strlen(text), *written = text;
	while (text < end) {
		if (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\') {
			text++;
			continue;
		}
		uint32_t codepoint;
		size_t size = utf8_decode(text, end - text, &codepoint);
		if (size > 1 && !utf8_is_control(codepoint)) {
			text += size;
			continue;
		}
		buffer_append(out, written, text - written);
		put_escape(out, size ? codepoint : 0xfffd);
		written = text += size ? size : 1;
	}
	buffer_append(out, written, text - written);
	buffer_append_text(out, "\"");
}

static void begin(struct buffer *out, const char *key) {
	if (out->length && !strchr("{[\n", out->data[out->length - 1])) {
		buffer_append_text(out, ",");
	}
	if (key) {
		put_quoted(out, key);
		buffer_append_text(out, ":");
	}
}

void json_put_raw(struct buffer *out, const char *key, const char *json, size_t bytes) {
	if (bytes) {
		begin(out, key);
		buffer_append(out, json, bytes);
	}
}

static void put_word(struct buffer *out, const char *key, const char *word) {
	json_put_raw(out, key, word, strlen(word));
}

void json_open(struct buffer *out, const char *key, char bracket) {
	json_put_raw(out, key, &bracket, 1);
}

void json_close(struct buffer *out, char bracket) {
	buffer_append(out, &bracket, 1);
}

void json_put_null(struct buffer *out, const char *key) {
	put_word(out, key, "null");
}

void json_put_boolean(struct buffer *out, const char *key, bool value) {
	put_word(out, key, value ? "true" : "false");
}

void json_put_number(struct buffer *out, const char *key, double value) {
	char text[NUMBER_TEXT_BYTES];
	put_word(out, key, isfinite(value) ? number_format(text, value) : "null");
}

void json_put_string(struct buffer *out, const char *key, const char *text) {
	begin(out, key);
	put_quoted(out, text);
}

void json_put_base64(struct buffer *out, const char *key, const void *data, size_t bytes) {
	put_word(out, key, "\"");
	base64_encode(out, data, bytes);
	buffer_append_text(out, "\"");
}
