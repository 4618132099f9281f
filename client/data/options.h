#pragma once

#include "client/command/report.h"

/* How to read data, as the user typed it. Any string may be NULL. */
struct read_options {
	const char *format, *separator, *skip, *pick, *by, *encoding, *timezone, *since, *until;
};

/* Where the option of that name goes, or NULL if there is no such option. */
const char **read_options_find(struct read_options *options, const char *name);

/* The name of the first option that was given, or NULL. */
const char *read_options_first(const struct read_options *options);

/* Finds the mistakes that need no data, such as an unknown format, encoding or time zone. */
bool read_options_check(const struct read_options *options, struct fault *fault);

/* These leave the result as it is if the option was not given. */
bool read_options_separator(const struct read_options *options, char *separator,
                            struct fault *fault);
bool read_options_skip(const struct read_options *options, unsigned long *lines,
                       struct fault *fault);

/* Reads since= and until= as seconds since 1970. A duration counts back, or on, from `now`. */
bool read_options_period(const struct read_options *options, double now, double *since,
                         double *until, struct fault *fault);
