#pragma once

#include "raster/drawing.h"

/* The connected pixels that look like a seed. It costs two bits for each pixel of the clip. */
struct flood;

/*
 * The canvas must not change until flood_advance is done. A seed outside the clip finds nothing.
 * NULL when out of memory.
 */
struct flood *flood_create(struct budget *budget, const struct surface *canvas, struct box clip,
                           int x, int y, int tolerance, bool diagonal);
void flood_destroy(struct flood *flood);

/* Searches for about a millisecond. True when the whole region is known. */
bool flood_advance(struct flood *flood);

struct box flood_bounds(const struct flood *flood);

/* The flood must be done, and must outlive the drawing. The pen's transform places its paint. */
void drawing_add_flood(struct drawing *drawing, const struct pen *pen, struct flood *flood);
