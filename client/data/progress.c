#include "client/data/progress.h"

#include <string.h>

#include "protocol/ansi.h"
#include "protocol/macros.h"

/* The size of the code at `text` if it starts the line again, or 0. */
static size_t restart_bytes(const char *text) {
	static const char *const codes[] = {"\r", "\033[G", "\033[0G", "\033[1G", "\033[1K", "\033[2K"};
	for (size_t i = 0; i < ARRAY_LENGTH(codes); i++) {
		if (strncmp(text, codes[i], strlen(codes[i])) == 0) {
			return strlen(codes[i]);
		}
	}
	return 0;
}

static char *find_step_end(char *step) {
	while (*(step += strcspn(step, "\r\033")) && !restart_bytes(step)) {
		step++;
	}
	return step;
}

/* A meter may wipe its line with spaces, so those do not count. */
static bool shows_text(char *step, char *end) {
	char saved = *end;
	*end = '\0';
	struct ansi_reader reader = {step};
	bool found = false;
	for (struct ansi_span span; !found && ansi_read_span(&reader, &span);) {
		found = strspn(span.text, " \t") < span.length;
	}
	*end = saved;
	return found;
}

/* Moves the last colour code between `start` and `end` to `to`, and returns its end there. */
static char *keep_last_color(char *to, const char *start, const char *end) {
	const char *code = start;
	size_t bytes = 0;
	for (const char *at = start; (at = memchr(at, '\033', end - at)); at++) {
		size_t length = at[1] == '[' ? 2 + strspn(at + 2, "0123456789;:") : 0;
		if (length && at[length] == 'm') {
			code = at;
			bytes = length + 1;
		}
	}
	memmove(to, code, bytes);
	return to + bytes;
}

size_t progress_keep_last_step(char *line) {
	char *last = line, *last_end = line, *end = find_step_end(line);
	if (!*end) {
		return end - line;
	}
	for (char *step = line;; step = end + restart_bytes(end)) {
		if (shows_text(step, end = find_step_end(step))) {
			last = step;
			last_end = end;
		}
		if (!*end) {
			break;
		}
	}
	char *to = keep_last_color(line, line, last);
	memmove(to, last, last_end - last);
	to = keep_last_color(to + (last_end - last), last_end, end);
	*to = '\0';
	return to - line;
}
