#pragma once

/* The states of a status as they stand now: with their ages, and the names that `expect` misses. */

#include "format/format.h"
#include "nodes/widgets/status/states.h"
#include "render/draw.h"

struct roster {
	struct format format;
	const struct state **items; /* Sorted by name. */
	size_t count;
	double stale_before; /* A state that was last renewed by then is stale. */
	struct state *absent;
};

/* Asks for a redraw when the next state turns stale. Without memory, it sets the drawing's fault.
 */
void roster_init(struct roster *roster, struct draw_context *context);
void roster_finish(struct roster *roster);

static inline bool roster_is_stale(const struct roster *roster, size_t index) {
	return roster->items[index]->renewed_at <= roster->stale_before;
}

/* A stale state shows as "stale", and is unknown unless it was critical. */
void roster_show(const struct roster *roster, size_t index, struct shown *shown);
