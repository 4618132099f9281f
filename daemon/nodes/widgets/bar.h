#pragma once

#include "nodes/widgets/reading.h"

/* A track that is filled from its left, by a share from 0 to 1. */
void bar_draw_level(const struct card *card, struct rect track, double share, struct paint paint);

/* The paint of a level: the accent, unless its `color`, its look or its severity gives another. */
struct paint bar_level_paint(const struct card *card, const struct shown *shown);

/* A bar on a card that is open already. A gauge with no room for a dial becomes one. */
void bar_draw_body(const struct card *card, struct reading reading);
