#pragma once

#include <locale.h>
#include <stddef.h>

#include "protocol/error.h"

/*
 * How a language writes numbers and dates. The process's own locale is never set, so the wire and
 * the saved state do not depend on this. All zeros, or NULL, is English: 12,345.6.
 */
struct locale {
	locale_t handle; /* For strftime_l. 0 for the default. */
	char decimal_mark[8], group_mark[8];
	char group_sizes[4];                /* From the right. The last one repeats. */
	const char *long_date, *short_date; /* For strftime. NULL for the default. */
	int language;                       /* For `translate`. */
	int first_weekday;                  /* Days after Monday. */
	bool has_am_pm;
	bool is_foreign; /* Its language is not English. */
};

/* Loads one of the system's locales, such as de_DE. NULL is the default. Fails with not_found. */
bool locale_init(struct locale *locale, const char *name, struct error *error);
void locale_finish(struct locale *locale);

/* A strftime format for a day, such as "Tuesday 12 January" or, if brief, "Tue 12 Jan". */
const char *locale_date_format(const struct locale *locale, bool brief);

/* Rewrites a number from printf with the locale's marks and a true minus. Groups start at 10,000.
 */
void locale_write_number(const struct locale *locale, char *out, size_t bytes, const char *number);
