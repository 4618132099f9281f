#pragma once

#include "nodes/widgets/chart/plot.h"

/*
 * Chooses the plot's scales, and draws the numbers along its sides and the grid lines. The room for
 * the numbers is taken from the plot.
 */
void scales_draw(struct plot *plot);

/* Draws `warn` and `crit` as dashed lines. */
void scales_draw_limits(const struct plot *plot);
