#pragma once

/* How the readings of a series were written, where its fields give it no unit. */

#include "format/format.h"
#include "protocol/quantity.h"

/* All zeros is bare numbers. */
struct notation {
	char currency[sizeof((struct quantity){0}.currency)];
	char unit[QUANTITY_UNIT_BYTES];
	double size; /* What a unit that is only a prefix, such as Mi, multiplies by; or 0. */
};

#define NOTATION_PERCENT ((const struct notation){.unit = "%"})

/* A reading as a client would have sent it. */
struct written_reading {
	struct value head;
	char text[NUMBER_TEXT_BYTES + sizeof(struct notation)];
};

static inline bool notation_is_bare(const struct notation *notation) {
	return !*notation->currency && !*notation->unit;
}

/* What a reading brings to a format that has no unit. */
struct notation notation_of(const struct format *format, const struct value *reading);

struct written_reading notation_write(const struct notation *notation, double number);

/* The format in which numbers of this notation are read and shown. */
struct format notation_format(const struct notation *notation, const struct format *format);
