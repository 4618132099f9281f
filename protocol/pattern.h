#pragma once

/*
 * Regular expressions as JavaScript writes them, such as /^rx/i. The C library's can take
 * exponential time and memory, and these come from clients. Here a match costs at most the
 * pattern's size times the text's length, and allocates nothing. Backreferences and lookbehind are
 * refused, and the flag i folds the letters of ASCII alone.
 */

#include <stdbool.h>
#include <stdint.h>

#include "protocol/syntax.h"

#define PATTERN_MAX_STEPS 256
#define PATTERN_MAX_RANGES 256
/* The rest of a longer text is not looked at. */
#define PATTERN_TEXT_BYTES 256

struct pattern {
	struct pattern_step {
		uint8_t kind;
		bool negated;
		int16_t jump; /* From this step. */
		uint16_t first_range, range_count;
	} steps[PATTERN_MAX_STEPS];
	struct pattern_range {
		uint32_t low, high;
	} ranges[PATTERN_MAX_RANGES];
	int step_count, range_count;
	bool ignores_case;
};

/* Whether the text has the form /.../, perhaps with flags. The path /dev/sda does not. */
bool pattern_is(const char *text);

/* For a text that pattern_is accepts. */
bool pattern_compile(struct pattern *pattern, const char *text, struct syntax_error *error);

/* The work that each character of a text takes: about 1 for each character of the pattern. */
int pattern_cost(const struct pattern *pattern);

/* Whether it matches anywhere in the text. */
bool pattern_matches(const struct pattern *pattern, const char *text);
