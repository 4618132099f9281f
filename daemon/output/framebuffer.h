#pragma once

#include "output/format.h"
#include "raster/mix.h"
#include "raster/palette.h"

/* Pixels as a device wants them. The memory may be uncached, so it is written and hardly read. */
struct framebuffer {
	uint8_t *pixels;
	size_t stride_bytes;
	int width, height;
	struct pixel_format format;
};

/* What happens to the screen's pixels on their way to the panel. */
struct conversion {
	int rotation;
	uint8_t level; /* 255 leaves them as bright as they are. */
	bool dither, mono;
	const struct palette *palette; /* Unless NULL, all pixels become its inks. */
	/* Moves the picture before it is turned. Its outermost pixels fill what that lays bare. */
	struct offset shift;
};

/* The pixels of the panel that show a box of the screen. */
struct box framebuffer_place(const struct framebuffer *framebuffer,
                             const struct conversion *conversion, struct box box);

/* The strip must lie within the screen. A pixel's bytes never depend on the strip it came in. */
void framebuffer_write(const struct framebuffer *framebuffer, const struct conversion *conversion,
                       const struct mix *strip);

/* Puts a strip on `panel`, which has the framebuffer's size, in the colours that it would show. */
void framebuffer_preview(const struct pixel_format *format, const struct conversion *conversion,
                         const struct surface *strip, const struct surface *panel);

/* To black. */
void framebuffer_clear(const struct framebuffer *framebuffer);

/* From the first pixel to the last. The last row needs no padding. */
static inline size_t framebuffer_bytes(const struct framebuffer *framebuffer) {
	return framebuffer->stride_bytes * (framebuffer->height - 1) +
	       format_row_bytes(&framebuffer->format, framebuffer->width);
}
