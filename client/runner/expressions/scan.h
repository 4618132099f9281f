#pragma once

#include "client/command/report.h"
#include "protocol/buffer.h"

/* What a jq expression depends on, found from its text alone. */
struct scan {
	struct buffer variables; /* The names after its $ signs, as C strings. Some may be its own. */
	struct buffer words;     /* Its other names, such as those of functions, likewise. */
	bool uses_input, uses_environment, uses_now;
	/* If all of it is one string, such as "a\(.b)c": the bytes before the first \(. Otherwise -1.
	 */
	long fixed_bytes;
};

/* Refuses an expression whose brackets or quotes do not match. The scan needs finishing anyway. */
bool expression_scan(struct scan *scan, const char *text, struct fault *fault);
void scan_finish(struct scan *scan);

#define scan_for_each(name, names)                                                               \
	for (const char *(name) = (names)->data; (name) && (name) < (names)->data + (names)->length; \
	     (name) += strlen(name) + 1)

/* Whether $NAME could stand for a source, a variable or a copy. */
bool expression_check_name(const char *name, struct fault *fault);
