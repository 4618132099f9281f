#pragma once

#include "client/runner/net/channel.h"

/* What is wrong now, as `problem` objects. Lines that fail for one reason share one. */
struct problems {
	struct channel *channel; /* NULL once they are frozen. */
	const char *owner;
	struct list all;
};

struct problem;

void problems_init(struct problems *problems, struct channel *channel, const char *owner);

/* Makes `slot` hold the problem with that text, or with NULL none. Each slot must end with none. */
void problems_set(struct problems *problems, struct problem **slot, const char *text);

/* Adds a command for each to an array. */
void problems_declare(const struct problems *problems, cJSON *commands);

void problems_send_all(const struct problems *problems);

/* From now on the daemon is told of no change. */
void problems_freeze(struct problems *problems);
