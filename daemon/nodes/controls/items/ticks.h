#pragma once

/*
 * The state of a list: each row's key, and whether it is ticked. Rows that come with no `done`
 * column keep their ticks by key, so a list that is read again from a file loses none.
 */

#include "model/node_type.h"

struct tick {
	char *key; /* No two rows share one: the second "Milk" is "Milk#2". */
	bool done;
};

struct ticks {
	size_t count;
	struct tick **by_key;
	struct tick rows[];
};

size_t ticks_count_done(const struct ticks *ticks);

/* For the node type. */
bool ticks_update(void **state, const struct node_change *change);
void ticks_encode(struct buffer *out, const void *state, double now, double wall);
