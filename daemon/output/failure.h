#pragma once

#include <stdbool.h>

#include "protocol/macros.h"

/* A later kind is more useful to a user who sees no picture. */
enum failure_kind {
	FAILURE_NONE,
	FAILURE_ABSENT,
	FAILURE_TAKEN, /* Another of the daemon's screens has it. */
	FAILURE_NO_MONITOR,
	FAILURE_UNUSABLE,
	FAILURE_FORBIDDEN,
	FAILURE_BUSY,
};

/* Why a device can't be used, and what to do about it. */
struct failure {
	enum failure_kind kind;
	char message[400];
};

/* Of several failures, the one of the latest kind is kept. These return false, as error_set does.
 */
bool failure_set(struct failure *failure, enum failure_kind kind, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* The message is "cannot `action` `path`", and then what errno says. */
bool failure_from_errno(struct failure *failure, const char *action, const char *path);

/* Opens a device node for reading and writing; -1 with the failure set on failure. */
int failure_open_device(struct failure *failure, const char *path);
