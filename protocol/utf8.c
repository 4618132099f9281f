#include "protocol/utf8.h"

#include <string.h>

size_t utf8_decode(const char *text, size_t length, uint32_t *codepoint) {
	static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
	const uint8_t *bytes = (const uint8_t *)text;
	if (length > 0 && bytes[0] < 0x80) {
		*codepoint = bytes[0];
		return 1;
	}
	if (length < 2 || bytes[0] < 0xc0 || bytes[0] >= 0xf8) {
		return 0;
	}
	size_t size = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	uint32_t value = bytes[0] & (0x7f >> size);
	for (size_t i = 1; i < size; i++) {
		if (i == length || (bytes[i] & 0xc0) != 0x80) {
			return 0;
		}
		value = value << 6 | (bytes[i] & 0x3f);
	}
	*codepoint = value;
	bool surrogate = value >= 0xd800 && value <= 0xdfff;
	return value < smallest[size] || value > 0x10ffff || surrogate ? 0 : size;
}

/* Counts whole words only. */
static size_t count_ascii(const char *text, size_t length) {
	size_t at = 0;
	for (uint64_t word; at + sizeof word <= length; at += sizeof word) {
		memcpy(&word, text + at, sizeof word);
		if (word & 0x8080808080808080) {
			break;
		}
	}
	return at;
}

size_t utf8_valid_length(const char *text, size_t length) {
	size_t at = 0, size = 1;
	for (uint32_t codepoint; at < length && size; at += size) {
		size =
			count_ascii(text + at, length - at) ?: utf8_decode(text + at, length - at, &codepoint);
	}
	return at;
}

void utf8_make_printable(char *text) {
	for (size_t length = strlen(text), size; length; text += size, length -= size) {
		uint32_t codepoint = 0;
		size = utf8_decode(text, length, &codepoint);
		if (!size || utf8_is_control(codepoint)) {
			size = 1;
			*text = '?';
		}
	}
}
