#pragma once

#include <stdbool.h>

/* How a value stands, from the best to the worst. */
enum severity {
	SEVERITY_OK,
	SEVERITY_MISSING,
	SEVERITY_UNKNOWN, /* There is a value, but it cannot be judged. */
	SEVERITY_WARN,
	SEVERITY_CRIT,
	SEVERITY_COUNT
};

/* Whether a person should look at it. */
static inline bool severity_is_alarm(enum severity severity) {
	return severity >= SEVERITY_UNKNOWN;
}

/* As `get` answers it. */
static inline const char *severity_name(enum severity severity) {
	static const char *const names[SEVERITY_COUNT] = {"ok", "missing", "unknown", "warn", "crit"};
	return names[severity];
}
