#pragma once

#include "nodes/widgets/chart/plot.h"

#define LEGEND_READING_BYTES 96

/* A series' present value. */
struct reading legend_reading(const struct plot *plot, size_t series);

/* Draws each series' name and newest reading: in the heading, or else in part of the body. */
void legend_draw(struct card *card, const struct plot *plot);
