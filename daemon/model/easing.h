#pragma once

#include "render/resources.h"

/* An object's way from how it looked to how its record says. All zeros is at rest. */
struct easing {
	struct record *from;
	double start, duration;
};

void easing_finish(struct easing *easing);

/* From 0 to 1: slow, fast, and slow again. */
double easing_progress(const struct easing *easing, double now);

/* The record as it looks now: `to` itself at rest or without memory, else one built in `out`. */
const struct record *easing_record(struct easing *easing, struct buffer *out,
                                   const struct record *to, const struct resources *resources,
                                   double now);

/*
 * Call it before `update` changes the record `old`. With `animate` it sets out from how things look
 * now; without, the update's fields jump, and the others go on. With no memory, they all jump.
 */
void easing_update(struct easing *easing, const struct record *old, const struct record *update,
                   const struct resources *resources, double now);
