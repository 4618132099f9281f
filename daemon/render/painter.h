#pragma once

#include "raster/drawing.h"

/* What one thread needs to compose a band. All zeros has no room yet. */
struct painter {
	uint32_t *strips; /* Two, each of BAND_MAX_ROWS rows. */
	int width;
	struct rasterizer *rasterizer; /* It is the caller's. */
};

/* Makes room for bands of that width. False, with nothing changed, when out of memory. */
bool painter_reserve(struct painter *painter, int width);
void painter_finish(struct painter *painter);

/* Gives back the memory that the strips have touched. They stay usable. */
void painter_rest(const struct painter *painter);

/* `index` is 0 or 1. */
struct surface painter_strip(const struct painter *painter, int index, struct box band);
