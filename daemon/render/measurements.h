#pragma once

#include "render/draw.h"

/*
 * The sizes that a node's content was found to have. A layout asks again for each group around the
 * node, and the next layout asks the same, so the answers are kept until the node changes.
 * All zeros has none.
 */
struct measurements {
	struct measurement *list;
	size_t count;
	uint64_t layout;   /* The one that last asked. */
	double changes_at; /* Time alone changes no size before this. */
};

/* Frees the list. `changes_at` holds until the next measuring. */
void measurements_forget(struct measurements *measurements);

/* As draw_measure. `layout` is a number that differs for each layout. */
struct point measurements_find(struct measurements *measurements, struct draw_context *context,
                               uint64_t layout);
