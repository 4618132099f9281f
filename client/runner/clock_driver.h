#pragma once

#include "client/runner/screen/screen.h"

/*
 * Moves a stopped clock, for tests. Each line of standard input is a duration to advance by, or an
 * ISO 8601 time to set the wall clock to. The line is printed back once what was due has started.
 */
struct clock_driver *clock_driver_create(struct screen *screen);

/* Takes NULL. */
void clock_driver_destroy(struct clock_driver *driver);
