#pragma once

#include "raster/paint.h"

/* As CSS does: stops whose offset is NAN go evenly between the others, and none goes back. */
void gradient_spread_stops(struct gradient_stop *stops, size_t count);

/* Lays a valid CSS gradient over a box. The paint borrows `stops`, which holds the most. */
struct paint gradient_from_css(const char *text, struct rect box, bool y_up,
                               struct gradient_stop *stops);
