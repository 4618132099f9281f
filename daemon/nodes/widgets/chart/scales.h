#pragma once

#include "nodes/widgets/chart/axis.h"
#include "nodes/widgets/chart/plot.h"

/*
 * Chooses the plot's `min` and `max` for samples from `low` to `high`, and draws the numbers along
 * its left and the grid lines. The room for those, and for a time axis, is taken from the plot.
 * Returns the baseline of the time axis, or NAN if there is none.
 */
double scales_draw_values(struct plot *plot, double low, double high);

/* The timeline must have been placed. */
void scales_draw_times(const struct plot *plot, double baseline);
