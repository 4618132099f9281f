#pragma once

/* The bars of style=bars. */

#include "nodes/widgets/chart/plot.h"

void columns_draw(const struct plot *plot, const struct plot_series *series);

/* The spikes of a crowded stack, which are drawn over all its layers, from the highest down. */
void columns_draw_spikes(const struct plot *plot, const struct plot_series *series);
