#pragma once

#include "raster/polyline.h"

struct scratch {
	void *block;
	size_t bytes;
};

struct rasterizer {
	struct budget *budget;

	/* For preparing. */
	struct path path;
	struct polyline flat, dash;

	/* For painting, which cannot fail: a shape reserves what it needs when it is added. */
	struct scratch cells; /* All zeros between uses. */
	struct scratch depth;
};

/* Zeroed when it grows. Failure is the drawing's fault. */
void scratch_reserve(struct drawing *drawing, struct scratch *scratch, size_t bytes);

/* Lets go of what an unusually large shape took to prepare. */
void rasterizer_trim(struct rasterizer *rasterizer);
