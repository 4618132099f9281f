#pragma once

/* The `dates`, `days` and `hours` of a page, in the system's time zone. */

#include "protocol/record.h"

/* Refuses what cannot be read. */
bool timetable_check(const struct record *page, struct error *error);

/*
 * Whether a page with these checked settings is due at this time on the wall clock. It lowers
 * `*steady_for` to the seconds for which that answer is sure to hold.
 */
bool timetable_is_due(const struct record *page, double wall, double *steady_for);
