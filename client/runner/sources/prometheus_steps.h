#pragma once

#include <stdbool.h>

#include "protocol/number.h"

/* The spans of time of a query, in seconds, worked out as Grafana does. */
struct steps {
	double range;         /* $__range */
	double interval;      /* $__interval, and the step between the points of a range. */
	double rate_interval; /* $__rate_interval, which always holds four scrapes. */
};

#define DEFAULT_SCRAPE_INTERVAL 15

/* The steps for about `samples` points over `window`, no closer together than `least`. */
struct steps steps_choose(double window, double samples, double least, double scrape_interval);

/* Reads a span above 0, such as 90s, 1h30m or 2w. A bare number is seconds. */
bool steps_parse(const char *text, double *seconds);

/* Writes a span as PromQL does, in the largest unit that leaves a whole number. Returns `text`. */
char *steps_format(char text[NUMBER_TEXT_BYTES], double seconds);
