#pragma once

/* What format.c, which reads values, gives to the files that write them. */

#include "format/format.h"

enum read_outcome {
	READ_NUMBER,
	READ_MISSING,
	READ_WORD,
	READ_AMBIGUOUS,
	READ_WRONG_UNIT,
};

struct read_result {
	enum read_outcome outcome;
	double number;
	int decimals; /* As it was written, or -1 if that is unknown or it was converted. */
	bool is_code; /* Its digits would not survive as a number: 007, or a serial number. */
};

struct read_result format_read_fully(const struct format *format, const struct value *value);

/* Whether a value that is no number leaves the format with nothing to go by. */
bool format_needs_number(const struct format *format);
