#pragma once

#include <stdbool.h>

/* Where a small language's parser stopped, and what it needed there. */
struct syntax_error {
	const char *at, *expected;
};

/* Returns false. */
static inline bool syntax_expected(struct syntax_error *error, const char *at,
                                   const char *expected) {
	*error = (struct syntax_error){at, expected};
	return false;
}
