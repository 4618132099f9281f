#pragma once

#include "images/image.h"

/* Makes a view of an image from its rows as they are decoded, and holds only a few at a time. */
struct downscaler;

/* The size is that of the rows to come, upright or not. NULL when out of memory. */
struct downscaler *downscaler_create(struct budget *budget, const struct image_view *view,
                                     int width, int height, enum orientation orientation);
void downscaler_destroy(struct downscaler *downscaler);

/* Takes the next row, of premultiplied 0xAARRGGBB. */
void downscaler_add_row(struct downscaler *downscaler, const uint32_t *row);

/* Starts again from the first row, into the same bitmap. */
void downscaler_rewind(struct downscaler *downscaler);

/* A reference. Its pixels, and whether it is opaque, are known once every row has been added. */
struct bitmap *downscaler_result(struct downscaler *downscaler);
