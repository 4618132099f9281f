#pragma once

/* Patterns that tell areas apart on a screen that has no colours. */

#include "nodes/card.h"

#define HATCH_STOPS 4

/* Any other number is a pattern too. */
enum {
	HATCH_SOLID,
	HATCH_EMPTY,
	HATCH_SLANTED,
	HATCH_UPRIGHT = 5,
};

/* The result points into `stops`. */
struct paint hatch_paint(const struct card *card, int pattern,
                         struct gradient_stop stops[HATCH_STOPS]);

/* A box with an outline. One that is too small for a pattern is solid. */
void hatch_fill(const struct card *card, struct rect rect, double radius, int pattern);
