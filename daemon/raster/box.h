#pragma once

/* Upright rectangles, whose coverage is that of a pixel's row times that of its column. */

#include "raster/shape.h"
#include "raster/subpixel.h"

/* One whose sides lie between pixels. */
void box_add(struct drawing *drawing, const struct pen *pen, struct box box);

/* One whose sides may cut through pixels. `low` is its top left. */
void box_add_soft(struct drawing *drawing, const struct pen *pen, struct subpoint low,
                  struct subpoint high);
