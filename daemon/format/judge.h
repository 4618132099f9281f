#pragma once

#include "format/format.h"

/* Takes the unit of the first of `warn`, `crit`, `min` and `max` that has one, if none is given. */
void limits_lend_unit(struct format *format);

/*
 * Reads those four in the format's unit. `value_unit` is the unit of the values that they will
 * judge, or NULL if that does not matter, as for a zero.
 */
void limits_read(struct format *format, const char *value_unit);

/* Another machine's clock may be this many seconds ahead, and its times still count as past. */
#define FORMAT_CLOCK_SKEW 300

/* Whether as=ago has a time in the future, and limits that are all about the past. */
bool format_is_unexpected_future(const struct format *format, double age);
