#pragma once

#include "protocol/buffer.h"
#include "protocol/error.h"
#include "raster/surface.h"

/* A band of the canvas as a PNG file. Both surfaces start at x 0, and have no padding. */

/* False when out of memory. */
bool canvas_png_encode(struct buffer *out, const struct surface *pixels);

/* The caller frees the pixels, even after a failure. */
bool canvas_png_decode(struct surface *pixels, const struct buffer *file, struct error *error);
