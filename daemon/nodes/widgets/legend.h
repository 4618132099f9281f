#pragma once

#include "nodes/widgets/plot.h"

/* Draws each series' name and newest reading: in the heading, or else in part of the body. */
void legend_draw(struct card *card, const struct plot *plot);
