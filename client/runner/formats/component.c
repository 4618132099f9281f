#include "client/runner/formats/component.h"

#include <string.h>

#include "client/runner/formats/event.h"
#include "protocol/macros.h"

#define VALUES_IN_LIST 100
#define MOST_PARAMETER_BYTES 500
#define MAX_DEPTH 4

/* Whether a line is a property of that name. */
static bool is_named(const char *line, const char *name) {
	size_t length = strlen(name);
	return strncasecmp(line, name, length) == 0 && strchr(":; \n", line[length]);
}

/* A line that starts with a space continues the one before it. */
static const char *next_property(const char *at, const char *end) {
	do {
		const char *newline = memchr(at, '\n', end - at);
		at = newline ? newline + 1 : end;
	} while (at < end && (*at == ' ' || *at == '\t'));
	return at;
}

/* libical silently drops the values of a list past the 500th, so a long list becomes several. */
static void copy_in_short_lists(struct buffer *out, const char *line, const char *end) {
	bool is_list = is_named(line, "EXDATE") || is_named(line, "RDATE");
	const char *colon = is_list ? memrchr(line, ':', MIN(end - line, MOST_PARAMETER_BYTES)) : NULL;
	const char *copied = line;
	for (size_t count = 1, at = colon ? colon - line : end - line; line + at < end; at++) {
		if (line[at] == ',' && count++ % VALUES_IN_LIST == 0) {
			buffer_push(out, copied, line + at - copied);
			buffer_push(out, "\n", 1);
			buffer_push(out, line, colon + 1 - line);
			copied = line + at + 1;
		}
	}
	buffer_push(out, copied, end - copied);
}

/* Each BEGIN gets its END and no more, since libical writes to standard error when they differ. */
icalcomponent *component_parse(const char *kind, const char *start, const char *end) {
	struct buffer text = {0};
	int depth = 0;
	buffer_append_text(&text, "BEGIN:");
	buffer_append_text(&text, kind);
	buffer_append_text(&text, "\n");
	for (const char *next; start < end; start = next) {
		next = next_property(start, end);
		int step = is_named(start, "BEGIN") - is_named(start, "END");
		if (depth + step >= 0 && depth + step <= MAX_DEPTH) {
			copy_in_short_lists(&text, start, next);
			depth += step;
		}
	}
	for (; depth >= 0; depth--) {
		buffer_append_text(&text, "\nEND:");
		buffer_append_text(&text, kind);
	}
	buffer_push(&text, "\n", 2);
	icalcomponent *component = icalparser_parse_string(text.data);
	buffer_finish(&text);
	return component;
}
