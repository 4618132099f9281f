#pragma once

#include "base/budget.h"
#include "raster/bitmap.h"

/* The conversion from an embedded ICC profile to sRGB. One thread at a time may use it. */
struct color_profile;

/*
 * False only when out of memory. `*profile` is NULL if there is nothing to convert: the profile is
 * sRGB, or it is damaged, which browsers ignore too.
 */
bool color_profile_open(struct color_profile **profile, const void *icc, size_t length,
                        struct budget *budget);

/* All of these take NULL. */
void color_profile_close(struct color_profile *profile);

/* Converts a BITMAP_ARGB in place, if the profile is one for RGB or grey. */
void color_profile_convert(const struct color_profile *profile, struct bitmap *bitmap);

/* From bytes of C, M, Y and K to 0xAARRGGBB, in place. False unless the profile is for CMYK. */
bool color_profile_convert_inks(const struct color_profile *profile, uint32_t *row, int width);
