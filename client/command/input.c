#include "client/command/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "protocol/limits.h"
#include "protocol/utf8.h"

#define READ_BYTES (64 << 10)

const char *input_name(const char *path) {
	return strcmp(path, "-") == 0 ? "stdin" : path;
}

static bool cannot_read(const struct input *input, struct fault *fault) {
	return fault_at(fault, 0, "cannot read %.400s: %s", input->name, strerror(errno));
}

bool input_open(struct input *input, const char *path, struct fault *fault) {
	input->name = input_name(path);
	input->fd = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	return input->fd >= 0 || cannot_read(input, fault);
}

void input_close(struct input *input) {
	if (input->fd != STDIN_FILENO) {
		close(input->fd);
	}
}

ssize_t input_read(struct input *input, struct buffer *out, struct fault *fault) {
	char *room = buffer_reserve(out, READ_BYTES);
	ssize_t count = -1;
	while (room && (count = read(input->fd, room, READ_BYTES)) < 0 && errno == EINTR) {
	}
	if (count < 0) {
		cannot_read(input, fault);
	} else {
		out->length += count;
	}
	return count;
}

bool input_read_all(const char *path, struct buffer *out, struct fault *fault) {
	struct input input;
	if (!input_open(&input, path, fault)) {
		return false;
	}
	ssize_t count;
	while ((count = input_read(&input, out, fault)) > 0 && out->length <= LIMIT_LINE_BYTES) {
	}
	input_close(&input);
	if (count > 0) {
		fault_at(fault, 0, "%.400s is past the limit of %d MiB", input.name,
		         LIMIT_LINE_BYTES >> 20);
	}
	return count == 0;
}

bool input_refuse_binary(struct fault *fault) {
	return fault_at(fault, 0,
	                "not UTF-8 text: it has NUL bytes; if it is UTF-16, give encoding=UTF-16, or "
	                "convert it with "
	                "iconv -f UTF-16 -t UTF-8");
}

bool input_as_raw_text(struct buffer *out, const char *data, size_t bytes, struct fault *fault) {
	if (bytes && memchr(data, '\0', bytes)) {
		return input_refuse_binary(fault);
	}
	if (!buffer_reserve(out, bytes + 1)) {
		return fault_no_memory(fault);
	}
	size_t start = utf8_bom_bytes(data, bytes);
	if (bytes) {
		buffer_append(out, data + start, bytes - start);
	}
	out->data[out->length] = '\0';
	return true;
}

size_t input_unify_line_ends(char *text, bool keeps_lone_returns) {
	char *to = text;
	for (const char *at = text; *at; at++) {
		if (*at != '\r') {
			*to++ = *at;
		} else if (at[1] != '\n') {
			*to++ = keeps_lone_returns ? '\r' : '\n';
		}
	}
	*to = '\0';
	return to - text;
}

bool input_as_text(struct buffer *out, const char *data, size_t bytes, struct fault *fault) {
	size_t start = out->length;
	if (!input_as_raw_text(out, data, bytes, fault)) {
		return false;
	}
	out->length = start + input_unify_line_ends(out->data + start, false);
	return true;
}

unsigned long input_line_at(const char *start, const char *at) {
	unsigned long line = 1;
	for (; (start = memchr(start, '\n', at - start)); start++) {
		line++;
	}
	return line;
}
