#pragma once

#include <cJSON.h>
#include <stdbool.h>

/* Times as data has them. */

/* September 2001. A smaller number is more likely a measurement than seconds since 1970. */
#define TIME_LEAST_EPOCH 1e9

/* Whether it is a date, or a date and time, as in ISO 8601 or in an email. */
bool time_is_written(const char *text);

/* Whether it is a date in eight digits, such as 20260115. */
bool time_is_compact_date(const char *text);

/* Reads those, or seconds since 1970, or thousandths, millionths or billionths of such seconds. */
bool time_parse(const char *text, double *epoch);

/* Whether the system's zoneinfo has that name. */
bool zone_exists(const char *name);

/* While a zone is entered, it is this process's local time. */
struct zone_scope {
	bool is_entered;
	char *previous; /* What $TZ was, or NULL. */
};

/* With a NULL name, these do nothing. */
struct zone_scope zone_enter(const char *name);
void zone_leave(struct zone_scope *scope);

/*
 * Gives each string that is a date and time with no offset the offset that it has in that zone. A
 * bare date stays as it is. False when out of memory.
 */
bool times_add_offsets(cJSON *data, const char *zone);
