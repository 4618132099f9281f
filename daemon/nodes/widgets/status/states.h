#pragma once

/* The named states of a status, sorted by name so that each keeps its place as others change. */

#include "model/node_type.h"

struct state {
	const char *name;
	size_t rank;        /* Its row, which orders states of one name. */
	struct value value; /* What it holds follows it, and then the name. */
};

struct states {
	struct state **items;
	size_t count, capacity;
};

/* A node type's hooks. The state is a struct states, which is there after any update. */
bool states_check(const struct node_change *change);
bool states_update(void **state, const struct node_change *change);
void states_encode(struct buffer *out, const void *state, double now, double wall);
bool states_encode_next(struct buffer *out, const void *state, size_t *position);
void states_destroy(void *state);

/* The value of a row of `rows`, which is missing if the row has only a name. */
const struct value *states_row_value(const struct value *row);
