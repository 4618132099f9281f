#include "nodes/widgets/plain_text.h"

#include <string.h>

#include "protocol/utf8.h"

#define ESCAPE 0x1b
#define TAB_COLUMNS 8

static const char *skip_range(const char *text, char low, char high) {
	while (*text >= low && *text <= high) {
		text++;
	}
	return text;
}

/* A title, a link or the like runs to a bell or to a string terminator. */
static const char *skip_string(const char *text) {
	for (; *text && *text != ESCAPE; text++) {
		if (*text == '\a' || strncmp(text, "\xc2\x9c", 2) == 0) {
			return text + (*text == '\a' ? 1 : 2);
		}
	}
	return text;
}

/* Skips what follows an introducer, which is named by the letter that it has after an escape. */
static const char *skip_sequence(const char *text, char introducer) {
	if (introducer == '[') {
		text = skip_range(text, ' ', '?');
		return text + (*text >= '@' && *text <= '~');
	}
	return strchr("]PX^_", introducer) ? skip_string(text) : text;
}

static const char *skip_escape(const char *text) {
	const char *last = skip_range(text, ' ', '/');
	if (*last < '0' || *last > '~') {
		return last;
	}
	return last == text ? skip_sequence(last + 1, *last) : last + 1;
}

void plain_text(char *out, size_t bytes, const char *line) {
	const char *end = line + strlen(line);
	size_t length = 0, column = 0;
	bool returned = false, full = false;
	while (line < end) {
		uint32_t codepoint = 0;
		const char *character = line;
		size_t size = utf8_decode(line, end - line, &codepoint);
		line += size ? size : 1;
		if (codepoint == ESCAPE) {
			line = skip_escape(line);
		} else if (codepoint >= 0x80 && codepoint < 0xa0) {
			line = skip_sequence(line, (char)(codepoint - 0x40));
		} else if (codepoint == '\r') {
			returned = true;
		} else if (size && (codepoint == '\t' || !utf8_is_control(codepoint))) {
			if (returned) {
				length = column = 0;
				returned = full = false;
			}
			if (codepoint == '\t') {
				character = "        ";
				size = TAB_COLUMNS - column % TAB_COLUMNS;
			}
			full = full || length + size >= bytes;
			if (!full) {
				memcpy(out + length, character, size);
				length += size;
				column += codepoint == '\t' ? size : 1;
			}
		}
	}
	out[length] = '\0';
}
