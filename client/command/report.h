#pragma once

#include <stdbool.h>

#include "protocol/error.h"

/* The exit status. Of two, the higher is the worse. */
enum status {
	STATUS_DONE,
	STATUS_REFUSED,
	STATUS_USAGE,
	STATUS_NO_DAEMON,
};

#define FAULT_MESSAGE_BYTES 512

/* What went wrong, kept for a caller that knows where the input came from. */
struct fault {
	enum status status;
	unsigned long line; /* 0 when no one line is at fault. */
	char message[FAULT_MESSAGE_BYTES];
	char brief[64]; /* The cause, with nothing of the input in it. Only this may reach a screen. */
};

/*
 * These return false, so that a check can end with `return fault_at(...)`. The brief is the format
 * up to its first colon, or a general phrase if that part has an argument in it.
 */
bool fault_at(struct fault *fault, unsigned long line, const char *format, ...) PRINTF_LIKE(3, 4);
bool fault_usage(struct fault *fault, const char *format, ...) PRINTF_LIKE(2, 3);

/* Replaces the brief of a fault that has just been set. Returns false. */
bool fault_brief(struct fault *fault, const char *brief);

/* Inline, so that the static analyzer sees that a failed allocation goes no further. */
static inline bool fault_no_memory(struct fault *fault) {
	fault_at(fault, 0, "out of memory");
	return false;
}

/* Puts a file's name and the fault's line at the start of its message. */
bool fault_locate(struct fault *fault, const char *name);

/* Writes a line to standard error, with nothing in it that a terminal would obey.
 * Returns `status`. */
enum status report(enum status status, const char *format, ...) PRINTF_LIKE(2, 3);
enum status report_fault(const struct fault *fault);
enum status report_no_memory(void);
