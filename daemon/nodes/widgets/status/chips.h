#pragma once

/* The body of a status: a chip with a name for each state, or where those do not fit, a square. */

#include "nodes/card.h"
#include "nodes/widgets/status/roster.h"

/* There must be a state or more. */
void chips_draw(const struct card *card, const struct roster *roster);

/* The room that they need at their usual size, within the body's width. */
struct point chips_measure(const struct card *card, const struct roster *roster);
