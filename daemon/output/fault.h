#pragma once

#include <stdbool.h>

#include "protocol/macros.h"

/* In order of how much they tell a user who sees no picture. */
enum fault_kind {
	FAULT_NONE,
	FAULT_ABSENT,
	FAULT_NO_MONITOR,
	FAULT_UNUSABLE,
	FAULT_FORBIDDEN,
	FAULT_BUSY,
};

/* Why a device can't be used, and what to do about it. */
struct fault {
	enum fault_kind kind;
	char message[400];
};

/* Of several faults it keeps the most telling one. These return false, as error_set does. */
bool fault_set(struct fault *fault, enum fault_kind kind, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* From errno, after "cannot `action` `path`". */
bool fault_from_errno(struct fault *fault, const char *action, const char *path);

/* Opens a device node for reading and writing; -1 with the fault set on failure. */
int fault_open_device(struct fault *fault, const char *path);
