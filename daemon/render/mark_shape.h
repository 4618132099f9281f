#pragma once

/*
 * The sign of a severity, so that colour is never the only one: a disc with "!" for crit, a
 * triangle with "!" for warn, a disc with "?" for unknown, a dash for missing and a dot for ok.
 */

#include "format/severity.h"
#include "render/draw.h"

/* The side of a mark that goes with capitals of this height. */
double mark_size(double cap_height);

/* Fills a square, whose side is best odd. */
void mark_fill(struct draw_context *context, const struct pen *pen, enum severity severity,
               struct rect box);

/* The square of a mark whose left edge is at `at`, on the baseline of such capitals. */
struct rect mark_box(struct point at, double cap_height);
