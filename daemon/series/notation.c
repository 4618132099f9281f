#include "series/notation.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct notation notation_of(const struct format *format, const struct value *reading) {
	struct format own = format_for_value(format, reading);
	struct notation notation = {0};
	struct quantity quantity;
	if (reading->kind == VALUE_TEXT &&
	    quantity_parse(value_text(reading), &quantity) == QUANTITY_NUMBER) {
		memcpy(notation.currency, quantity.currency, sizeof notation.currency);
		memcpy(notation.unit, quantity.unit, sizeof notation.unit);
		struct written_reading one = notation_write(&notation, 1);
		double size = format_read(&own, &one.head);
		notation.size = isnormal(size) && size != 1 ? size : 0;
	}
	return notation;
}

struct written_reading notation_write(const struct notation *notation, double number) {
	struct written_reading written = {{.kind = VALUE_TEXT, .field = F_SAMPLE}};
	char digits[NUMBER_TEXT_BYTES];
	number = notation->size != 0 ? quantity_round_off(number / notation->size) : number;
	bool spaced = *notation->unit && strcmp(notation->unit, "%") != 0;
	snprintf(written.text, sizeof written.text, "%s%s%s%s%s", number < 0 ? "-" : "",
	         notation->currency, number_format(digits, fabs(number)), spaced ? " " : "",
	         notation->unit);
	return written;
}

struct format notation_format(const struct notation *notation, const struct format *format) {
	if (notation_is_bare(notation)) {
		return *format;
	}
	struct written_reading one = notation_write(notation, notation->size != 0 ? notation->size : 1);
	return format_for_value(format, &one.head);
}
