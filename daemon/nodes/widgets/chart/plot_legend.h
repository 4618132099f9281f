#pragma once

#include "nodes/widgets/chart/plot.h"

/*
 * Draws a chart's legend where it fits best, and takes that room from the card's body. This decides
 * which series are named, and their colours.
 */
void plot_legend_draw(struct plot *plot, struct card *card);
