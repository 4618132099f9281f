#pragma once

#include "base/budget.h"
#include "protocol/record.h"
#include "raster/geometry.h"

/* A change that takes time. All zeros has ended. */
struct transition {
	double start, duration;
};

/* From 0 to 1: slow, fast, and slow again. */
static inline double transition_progress(struct transition transition, double now) {
	double t = transition.duration > 0 ? (now - transition.start) / transition.duration : 1;
	t = CLAMP(t, 0, 1);
	return t * t * (3 - 2 * t);
}

/* A node's animation, from the record `from` to its own. All zeros is at rest. */
struct easing {
	struct record *from;
	struct transition transition;
};

void easing_finish(struct easing *easing);

/*
 * The record as it looks now: `to` itself at rest or without memory, else one built in `out`.
 * `frame` lets a length go from pixels to a percentage.
 */
const struct record *easing_record(const struct easing *easing, struct buffer *out,
                                   const struct record *to, struct box frame, double now);

/* The same for one field that is a plain number with a default. */
double easing_number(const struct easing *easing, const struct record *to, enum field_id field,
                     double now);

/*
 * Call it before `update` changes the record `old`. With `animate`, a new easing starts from how
 * things look now; without, the update's fields jump and the others go on. With no memory, all
 * jump.
 */
void easing_update(struct easing *easing, struct budget *budget, const struct record *old,
                   const struct record *update, struct box frame, double now);
