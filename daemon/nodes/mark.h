#pragma once

#include "nodes/card.h"

/*
 * The sign of a severity, so that colour is never the only one: a disc with "!" for crit, a
 * triangle with "!" for warn, a disc with "?" for unknown, a dash for missing and a dot for ok.
 */

/* The side of a mark that goes with capitals of this height. */
double mark_size(double cap_height);

/* `at` is its left edge on the baseline of those capitals. */
void mark_draw(const struct card *card, enum severity severity, struct point at, double cap_height,
               uint32_t color);
