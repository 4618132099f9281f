#pragma once

#include "protocol/record.h"

struct budget;

/* A chart's samples or a log's lines. They stay out of its record, so that adding one is cheap. */
struct history;

/*
 * Applies a chart's or a log's `update`: its `values` and `value`, and the `history` and `interval`
 * of `merged`, which is the object after the update, without those two. `*place` starts as NULL.
 * On failure nothing has changed.
 */
bool history_update(struct history **place, struct budget *budget, const struct record *merged,
                    const struct record *update, double now, struct error *error);

/* Takes NULL. */
void history_destroy(struct history *history);

/* Writes the member "values", which brings it back as it looks now. Takes NULL. */
void history_encode(struct buffer *out, const struct history *history, double now);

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
