#pragma once

#include <stdbool.h>

/* Whether this is the name of a zone in the system's database. No other file is ever opened. */
bool zone_exists(const char *name);

/* libc has one zone for the whole process, so another is borrowed for a moment. */
struct zone_loan {
	char **environment;
};

/* Until zone_leave, localtime_r and strftime use this zone. NULL is the system's. */
struct zone_loan zone_enter(const char *name);
void zone_leave(struct zone_loan loan);
