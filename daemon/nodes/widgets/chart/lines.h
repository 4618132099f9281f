#pragma once

/* The styles that join or mark a series' points: lines, steps, areas and points. */

#include "nodes/widgets/chart/plot.h"

#define LINES_MAX_DASHES 8

/* How wide a series' line is, and how it is dashed. The result points into `dashes`. */
struct stroke lines_stroke(const struct plot *plot, const struct plot_series *series,
                           double dashes[LINES_MAX_DASHES]);

/* Draws nothing if the series has no fill. */
void lines_draw_area(const struct plot *plot, const struct plot_series *series);

void lines_draw(const struct plot *plot, const struct plot_series *series);

/* A dot where its line crosses `x`, if it does. */
void lines_draw_dot(const struct plot *plot, const struct plot_series *series, double x);
