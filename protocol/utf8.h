#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The mark that some editors put at the start of a file. */
#define UTF8_BOM "\xef\xbb\xbf"

/* The size of the mark, if the text starts with one. */
static inline size_t utf8_bom_bytes(const char *text, size_t length) {
	return length >= 3 && memcmp(text, UTF8_BOM, 3) == 0 ? 3 : 0;
}

static inline bool utf8_is_control(uint32_t codepoint) {
	return codepoint < 0x20 || (codepoint >= 0x7f && codepoint < 0xa0);
}

/* Reads one character from `length` bytes. Returns its size, or 0 if the bytes are not UTF-8. */
size_t utf8_decode(const char *text, size_t length, uint32_t *codepoint);

/* How many bytes at the start are valid UTF-8: `length`, if all are. */
size_t utf8_valid_length(const char *text, size_t length);

/* Overwrites control characters and invalid bytes with '?', for text bound for a terminal. */
void utf8_make_printable(char *text);
