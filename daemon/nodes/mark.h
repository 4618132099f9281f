#pragma once

#include "nodes/card.h"
#include "render/mark_shape.h"

/* Draws a severity's sign. `at` is its left edge on the baseline of capitals of this height. */
static inline void mark_draw(const struct card *card, enum severity severity, struct point at,
                             double cap_height, uint32_t color) {
	struct pen pen = card_pen(card, paint_solid(color));
	mark_fill(card->context, &pen, severity, mark_box(at, cap_height));
}
