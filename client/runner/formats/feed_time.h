#pragma once

#include <stdbool.h>

/*
 * Reads a feed's date as seconds since 1970: ISO 8601, or RFC 822 with the liberties that feeds
 * take, such as whole names, a year of two digits, a zone such as EST, or no time of day.
 */
bool feed_time_parse(const char *text, double *epoch);
