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

static bool starts_with_ascii_word(const char *text, size_t length) {
	uint64_t word;
	if (length < sizeof word) {
		return false;
	}
	memcpy(&word, text, sizeof word);
	return !(word & 0x8080808080808080);
}

size_t utf8_valid_length(const char *text, size_t length) {
	size_t at = 0, size = 1;
	for (uint32_t codepoint; at < length && size; at += size) {
		size = starts_with_ascii_word(text + at, length - at)
		           ? sizeof(uint64_t)
		           : utf8_decode(text + at, length - at, &codepoint);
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
