#pragma once

/* The named states of a status, sorted by name so that each keeps its place as others change. */

#include "model/node_type.h"

struct state {
	const char *name;
	size_t rank; /* Its row, which orders states of one name. */
	double renewed_at;
	bool is_absent;     /* It only stands for a name that `expect` misses. */
	struct value value; /* What it holds follows it, and then the name. */
};

struct states {
	struct state **items;
	size_t count, capacity;
	double renewed_at; /* When the last update that had a state counted as made. */
	bool has_data;     /* It has been given states, if only an empty list. */
	bool has_ttl;
};

/* A node type's hooks. The state is a struct states, which is there after any update. */
bool states_check(const struct node_change *change);
bool states_update(void **state, const struct node_change *change);
void states_encode(struct buffer *out, const void *state, double now, double wall);
bool states_encode_next(struct buffer *out, const void *state, size_t *position);
void states_destroy(void *state);

int states_compare_names(const struct state *a, const struct state *b);

/* For qsort on pointers to states: by name, and then by rank. */
int states_compare(const void *left, const void *right);
