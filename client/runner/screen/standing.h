#pragma once

#include "client/runner/screen/instance.h"

/* How things stand with a tile's value, over all the sources that it comes from. */
struct standing {
	unsigned long arrived, voided, touched; /* The latest of each. */
	const struct feed *newest;              /* NULL if no source has given it anything. */
	double oldest;                          /* When the oldest of its data was new. */
	const char *note;                       /* A failure or a warning, or NULL. */
	bool is_stale;
	bool is_held_up; /* An expression on the way has failed, so what arrives does not reach it. */
};

struct standing standing_of(const struct instance *instance);
