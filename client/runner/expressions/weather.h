#pragma once

#include <stdbool.h>

/* The weather codes of the WMO that forecasts use. Both give NULL for any other code. */

const char *weather_icon(int code, bool is_day);

/* In the language of a locale such as de_DE, which may be NULL, or else in English. */
const char *weather_text(int code, const char *locale);
