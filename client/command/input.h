#pragma once

#include <sys/types.h>

#include "client/command/report.h"
#include "protocol/buffer.h"

/* A file that is being read. The path "-" is standard input. */
struct input {
	const char *name; /* For messages. */
	int fd;
};

const char *input_name(const char *path);

bool input_open(struct input *input, const char *path, struct fault *fault);
void input_close(struct input *input);

/* Appends what has arrived. Returns how many bytes, which is 0 at the end and -1 on a fault. */
ssize_t input_read(struct input *input, struct buffer *out, struct fault *fault);

/* Appends a whole file, which must be no longer than the protocol's longest line. */
bool input_read_all(const char *path, struct buffer *out, struct fault *fault);

/* Appends text as a C string, with no BOM and with LF line ends. Refuses a NUL byte. */
bool input_as_text(struct buffer *out, const char *data, size_t bytes, struct fault *fault);

/* The same, but carriage returns stay as they are. */
bool input_as_raw_text(struct buffer *out, const char *data, size_t bytes, struct fault *fault);

/* Makes a newline of each CR LF, and of each lone CR unless those are kept. Returns the length. */
size_t input_unify_line_ends(char *text, bool keeps_lone_returns);

/* The fault of a text that holds a NUL byte. Returns false. */
bool input_refuse_binary(struct fault *fault);

/* The line that `at` is on, where `start` is on the first. */
unsigned long input_line_at(const char *start, const char *at);
