#pragma once

#include <stdbool.h>

#define NUMBER_TEXT_BYTES 32

/* A suffix that a number may have, and what it multiplies by. A list ends with a NULL suffix. */
struct unit {
	const char *suffix;
	double scale;
};

extern const struct unit length_units[], duration_units[], angle_units[];

/* Reads a finite decimal number at `*text`, and moves past it. No white space, hex, inf or nan. */
bool number_scan(const char **text, double *number);

/* The same, and then a unit if one of `units` follows. `units` may be NULL. */
bool number_scan_with_unit(const char **text, const struct unit *units, double *number);

/* A whole string, with white space around it or not. With `percent`, it may end in %. */
bool number_parse(const char *text, const struct unit *units, double *number, bool *percent);

/* Whether a text stands for no value at all: "", null, N/A, nan or a dash. */
bool number_is_missing(const char *text);

/* Whether a text looks like "1,5". */
bool number_has_decimal_comma(const char *text);

/* A short text that reads back as the same number. Returns `text`. */
char *number_format(char text[NUMBER_TEXT_BYTES], double number);
