#pragma once

#include "model/node_type.h"

struct budget;

/* A chart's samples or a log's lines. They stay out of its record, so that adding one is cheap. */
struct history;

/* A node type's `update`, `destroy` and `encode`, with a struct history as the state. */
bool history_update(void **state, const struct node_change *change);
void history_destroy(void *state);
void history_encode(struct buffer *out, const void *state, double now, double wall);

/* The entries at one moment, oldest first. Those that an `interval` has missed count too. */
struct history_window {
	const struct history *history;
	size_t first, count;
	double redraw_in; /* Seconds until one more is missed, or NEVER. */
};

/* Takes NULL. */
struct history_window history_window(const struct history *history, double now);

/* A sample's list of readings, or a line's text. NULL for a missed one. */
const struct value *history_entry(const struct history_window *window, size_t index);
