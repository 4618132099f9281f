#pragma once

#include "nodes/widgets/recent.h"

/* Draws the recent values as a line across the card, between `top` and its foot. */
void trend_draw(const struct card *card, const struct recent *recent, const struct reading *reading,
                double top);
