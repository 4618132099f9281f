#pragma once

#include "raster/bitmap.h"

/* Three box blurs in a row come close to a Gaussian one. */
#define BLUR_PASSES 3

/* How many pixels far a blur spreads. */
static inline int blur_reach(int radius) {
	return BLUR_PASSES * radius;
}

/*
 * Blurs a BITMAP_ARGB in place, with a standard deviation of about `radius` + 0.5. The edge pixels
 * are taken to go on. Past a radius of 100, its sums would overflow. False when out of memory.
 */
bool blur_bitmap(struct bitmap *bitmap, int radius, struct budget *budget);
