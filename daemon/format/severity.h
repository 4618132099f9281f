#pragma once

/* How a value stands, from the best to the worst. */
enum severity {
	SEVERITY_OK,
	SEVERITY_MISSING,
	SEVERITY_UNKNOWN, /* There is a value, but it cannot be judged. */
	SEVERITY_WARN,
	SEVERITY_CRIT,
	SEVERITY_COUNT
};

/* As `get` answers it. */
static inline const char *severity_name(enum severity severity) {
	static const char *const names[SEVERITY_COUNT] = {"ok", "missing", "unknown", "warn", "crit"};
	return names[severity];
}
