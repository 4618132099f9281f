#include "protocol/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "protocol/utf8.h"

const char *error_code_name(enum error_code code) {
	static const char *const names[] = {
		[ERROR_NONE] = "none",
		[ERROR_BAD_JSON] = "bad_json",
		[ERROR_UNKNOWN_OP] = "unknown_op",
		[ERROR_UNKNOWN_FIELD] = "unknown_field",
		[ERROR_MISSING_FIELD] = "missing_field",
		[ERROR_BAD_VALUE] = "bad_value",
		[ERROR_NOT_FOUND] = "not_found",
		[ERROR_BAD_IMAGE] = "bad_image",
		[ERROR_LIMIT] = "limit",
		[ERROR_UNSUPPORTED] = "unsupported",
		[ERROR_IO] = "io",
		[ERROR_CONFLICT] = "conflict",
	};
	return names[code];
}

bool error_set(struct error *error, enum error_code code, const char *field, const char *format,
               ...) {
	error->code = code;
	snprintf(error->field, sizeof error->field, "%s", field ? field : "");
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(error->message, sizeof error->message, format, arguments);
	va_end(arguments);
	utf8_make_printable(error->field);
	utf8_make_printable(error->message);
	return false;
}

static const char no_memory[] = "past the memory limit: remove objects, unload images, send less "
								"at once, or start scanoutd with a larger --memory";

bool error_no_memory(struct error *error) {
	return error_set(error, ERROR_LIMIT, NULL, "%s", no_memory);
}

bool error_is_no_memory(const struct error *error) {
	return strcmp(error->message, no_memory) == 0;
}
