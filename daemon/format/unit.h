#pragma once

/* The unit of a format, and converting quantities to it. */

#include "format/format.h"
#include "protocol/quantity.h"

/* Sets the unit, the prefix and the members that follow from them, by the format's fields. */
void unit_choose(struct format *format);

/* Makes a quantity's unit and currency the format's, in place of a `unit` that is not given. */
void unit_adopt(struct format *format, const struct quantity *quantity);

/* The quantity in the terms of a bare number. False if it measures something else. */
bool unit_convert(const struct format *format, const struct quantity *quantity, double *number);

/* Whether the format's values are spans of time. */
bool unit_measures_time(const struct format *format);

/*
 * Whether `unit` is a letter that may be a prefix or a unit, as m is milli, metres or minutes, and
 * the unit that it is compared with does not say which.
 */
bool unit_is_unclear_beside(const struct format *format, const char *unit, const char *other);
