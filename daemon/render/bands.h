#pragma once

#include "raster/geometry.h"

#define BAND_MAX_ROWS 32
/* A shape with no more work than this is painted in one piece. */
#define UNBANDED_PIXELS 20000

/* Cuts a box into bands that each take a moment to paint. All zeros has none left. */
struct bands {
	struct box left;
	int rows;
	double taken_at;
	/* What a band of one row took. Each band looks at every edge, so thin ones waste the most. */
	double overhead_seconds;
};

/* `layers` is about how many times each pixel will be painted. */
struct bands bands_start(struct box box, double layers);

static inline bool bands_left(const struct bands *bands) {
	return !box_empty(bands->left);
}

struct box bands_take(struct bands *bands);

/* Call it once a band is painted: the next is sized by how long that took. Returns the time. */
double bands_lap(struct bands *bands);
