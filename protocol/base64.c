#include "protocol/base64.h"

#include <ctype.h>
#include <endian.h>
#include <stdint.h>
#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(struct buffer *out, const void *data, size_t bytes) {
	char *to = buffer_reserve(out, (bytes + 2) / 3 * 4);
	if (!to) {
		return;
	}
	const uint8_t *from = data;
	for (size_t at = 0; at < bytes; at += 3) {
		bool two = at + 1 < bytes, three = at + 2 < bytes;
		uint32_t group =
			from[at] << 16 | (two ? from[at + 1] << 8 : 0) | (three ? from[at + 2] : 0);
		*to++ = alphabet[group >> 18];
		*to++ = alphabet[group >> 12 & 63];
		*to++ = two ? alphabet[group >> 6 & 63] : '=';
		*to++ = three ? alphabet[group & 63] : '=';
	}
	out->length = to - out->data;
}

const char *base64_decode(struct buffer *out, const char *text) {
	int8_t digits[256];
	memset(digits, -1, sizeof digits);
	for (int i = 0; i < 64; i++) {
		digits[(uint8_t)alphabet[i]] = i;
	}
	digits['-'] = 62;
	digits['_'] = 63;

	const char *end = text + strlen(text);
	char *to = buffer_reserve(out, (end - text) / 4 * 3 + 2);
	if (!to) {
		return NULL;
	}
	/* Eight digits at a time, up to the first that is none. Each store has two bytes to spare. */
	for (; end - text >= 8; text += 8, to += 6) {
		int64_t group = 0;
#pragma GCC unroll 8
		for (int i = 0; i < 8; i++) {
			group |= digits[(uint8_t)text[i]] * ((int64_t)1 << (42 - 6 * i));
		}
		if (group < 0) {
			break;
		}
		uint64_t bytes = htobe64((uint64_t)group << 16);
		memcpy(to, &bytes, sizeof bytes);
	}
	uint32_t bits = 0;
	for (int count = 0; *text && *text != '='; text++) {
		int8_t digit = digits[(uint8_t)*text];
		if (digit >= 0) {
			bits = bits << 6 | digit;
			if ((count += 6) >= 8) {
				*to++ = (char)(bits >> (count -= 8));
			}
		} else if (!isspace((uint8_t)*text)) {
			return text;
		}
	}
	out->length = to - out->data;
	text += strspn(text, "= \t\r\n");
	return *text ? text : NULL;
}
