#pragma once

#include "raster/shape.h"

/* Shapes whose coverage comes from a distance, with no outline. */

/* In floats, a pixel's distance from anything larger would be too coarse. */
#define ROUNDED_MAX_PIXELS 16384

/* Upright, and in screen pixels. With no feather, the edge is anti-aliased. */
void rounded_add(struct drawing *drawing, const struct pen *pen, struct rect rect, double radius,
                 double feather, enum falloff falloff);

/* Feathered, in the shape's coordinates, under any transform and at any size. Much slower. */
void rounded_add_transformed(struct drawing *drawing, const struct pen *pen, struct rect rect,
                             double radius, double feather, enum falloff falloff);

/* A circle by the pixel-centre rule, in screen pixels. */
void disc_add(struct drawing *drawing, const struct pen *pen, struct point center, double radius);
