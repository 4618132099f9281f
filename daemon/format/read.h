#pragma once

/* What format.c, which reads values, gives to the files that judge and write them. */

#include "format/format.h"
#include "protocol/quantity.h"

/* `value` may be NULL. A clock's 1:02:03 is read in a limit, and in a format for spans of time. */
enum quantity_kind read_quantity(const struct format *format, const struct value *value,
                                 bool is_limit, struct quantity *quantity);

/* The number for a time: with as=ago the seconds since, and otherwise the seconds until. */
double read_span_to(const struct format *format, double epoch);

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
