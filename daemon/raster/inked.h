#pragma once

/* Drawing for a screen that has a palette. See `palette` in struct drawing. */

#include "raster/shape.h"

/*
 * Makes the shape that starts at that offset, if it was kept, a crisp one: a pixel that it mostly
 * covers takes the ink nearest to its colour, and the others stay. That needs a palette and an
 * opaque, solid paint.
 */
void inked_make_crisp(struct drawing *drawing, size_t offset);

/* Paints such a shape, with the arguments of its type's `paint`. */
void inked_paint_crisp(const struct shape *shape, const struct surface *to,
                       struct rasterizer *scratch);
