#pragma once

/* The state of a bar or a gauge, which shows one value, or with `rows`, one for each name. */

#include "nodes/widgets/reading.h"

/* These are a node type's hooks. */
bool levels_check(const struct node_change *change);
bool levels_update(void **state, const struct node_change *change);
void levels_encode(struct buffer *out, const void *state, double now, double wall);
bool levels_encode_next(struct buffer *out, const void *state, size_t *position);
void levels_destroy(void *state);
void levels_describe(struct buffer *out, struct draw_context *context);
void levels_judge(struct verdict *verdict, struct draw_context *context);

/* How one of the two draws. */
struct levels_painter {
	void (*draw_one)(struct draw_context *context, struct reading reading);

	/*
	 * Returns false, with nothing drawn, if they do not all fit, and they are then drawn as bars.
	 * With `dry`, it only answers. It may be NULL.
	 */
	bool (*draw_several)(struct draw_context *context, bool dry);
};

bool levels_draw(struct draw_context *context, const struct levels_painter *painter);
bool levels_hide_parts(struct draw_context *context, const struct levels_painter *painter);

/* Whether it has several values. Then `size` gets the room that they need as bars. */
bool levels_measure_several(struct draw_context *context, struct point *size);

/* Its only value. */
struct reading levels_reading(struct draw_context *context);
