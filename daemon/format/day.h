#pragma once

/* Days in the screen's time zone, which is the system's. They are counted from 1 January 1970. */

#include <stdint.h>
#include <time.h>

#include "format/locale.h"

/* The day that a moment, in seconds since the epoch, falls on. */
int64_t day_of(double moment);

/* Its first moment. That is not midnight where the clocks go forward at midnight. */
double day_start(int64_t day);

/* Its year, month, day of the month and day of the week. */
struct tm day_date(int64_t day);

/* As strftime, in the locale, which may be NULL. Returns `out`. */
char *day_format(char *out, size_t bytes, const char *format, const struct locale *locale,
                 const struct tm *time);

/* Writes Today, Tomorrow, Yesterday or a short date, with its year if that is in doubt. */
void day_write(char *out, size_t bytes, const struct locale *locale, int64_t day, int64_t today);

/* A day after today, until which day_write keeps its text for `day`. */
int64_t day_next_change(int64_t day, int64_t today);

/* Writes a moment's time of day as the locale does: 17:00, or 5:00 PM. */
void day_write_time(char *out, size_t bytes, const struct locale *locale, double moment);
