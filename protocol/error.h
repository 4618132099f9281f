#pragma once

#include <stdbool.h>

#include "protocol/macros.h"

enum error_code {
	ERROR_NONE,
	ERROR_BAD_JSON,
	ERROR_UNKNOWN_OP,
	ERROR_UNKNOWN_FIELD,
	ERROR_MISSING_FIELD,
	ERROR_BAD_VALUE,
	ERROR_NOT_FOUND,
	ERROR_BAD_IMAGE,
	ERROR_LIMIT,
	ERROR_UNSUPPORTED,
	ERROR_IO,
	ERROR_CONFLICT,
};

/* Why a command was refused. Both strings are printable UTF-8, whatever went into them. */
struct error {
	enum error_code code;
	char field[48]; /* Empty when no one field is at fault. */
	char message[320];
};

const char *error_code_name(enum error_code code);

/* These return false, so that a check can end with `return error_set(...)`. `field` may be NULL. */
bool error_set(struct error *error, enum error_code code, const char *field, const char *format,
               ...) PRINTF_LIKE(4, 5);
bool error_no_memory(struct error *error);

bool error_is_no_memory(const struct error *error);
