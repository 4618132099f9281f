#include "state/line_sum.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#define ENDING_BYTES (sizeof ",\"crc\":\"01234567\"}" - 1)

static const char *make_ending(char ending[ENDING_BYTES + 1], const char *text, size_t length) {
	snprintf(ending, ENDING_BYTES + 1, ",\"crc\":\"%08x\"}",
	         (unsigned)crc32_z(0, (const Bytef *)text, length));
	return ending;
}

void line_sum_close(struct buffer *lines, size_t start) {
	if (!lines->failed) {
		char ending[ENDING_BYTES + 1];
		buffer_append_text(lines, make_ending(ending, lines->data + start, lines->length - start));
		buffer_append_text(lines, "\n");
	}
}

bool line_sum_matches(const char *line, size_t length) {
	char ending[ENDING_BYTES + 1];
	size_t text = length - ENDING_BYTES;
	return length > ENDING_BYTES &&
	       memcmp(line + text, make_ending(ending, line, text), ENDING_BYTES) == 0;
}
