#pragma once

#include "format/format.h"

/* These set the text, the unit and the decimals of `shown`, for a number that is not NAN. */

/* `given_decimals` is how many the number was written with, or -1. */
void numeral_write(const struct format *format, double number, int given_decimals,
                   struct shown *shown);

/* For as=duration, as=ago and as=until. The last two also set `redraw_in`. */
void numeral_write_span(const struct format *format, double number, struct shown *shown);

/* For as=day. It also sets `redraw_in`. */
void numeral_write_day(const struct format *format, double number, struct shown *shown);

/* Puts the format's prefix between the sign and the digits of a written number. */
void numeral_add_prefix(const struct format *format, char *text, size_t bytes);
