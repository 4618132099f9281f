#pragma once

#include "protocol/macros.h"

/* The values are syslog's priorities. */
enum log_level {
	LEVEL_ERROR = 3,
	LEVEL_WARNING = 4,
	LEVEL_INFO = 6,
	LEVEL_DEBUG = 7,
};

void log_set_level(enum log_level level);

/*
 * Writes one line to standard error, with control characters made harmless. A flood is cut short,
 * and the next line that gets through says how many were left out. Any thread may call it.
 */
void log_write(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

#define log_error(...) log_write(LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_write(LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_write(LEVEL_INFO, __VA_ARGS__)
#define log_debug(...) log_write(LEVEL_DEBUG, __VA_ARGS__)
