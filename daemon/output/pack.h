#pragma once

#include "output/format.h"
#include "raster/palette.h"

/* The side of the dither pattern, and how many pixels are packed at a time. */
#define PACK_LANES 8

/* Consecutive pixels of one row of the panel. */
struct run {
	const uint32_t *pixels; /* Readable up to the next multiple of PACK_LANES. */
	int x, count;
	/*
	 * What is added before a channel's fraction is dropped, in 255ths, for the first PACK_LANES
	 * pixels. It repeats from there.
	 */
	const uint16_t *thresholds;
};

const uint16_t *pack_thresholds(bool dither, int x, int y);

/* Stores the run in `row`, and touches no byte that holds none of its pixels. */
typedef void pack_function(uint8_t *row, const struct pixel_format *format, const struct run *run);

pack_function *pack_choose(const struct pixel_format *format);

/* These write whole groups of PACK_LANES pixels. `to` may be the run's own pixels. */
void pack_dim(uint32_t *to, const struct run *run, uint8_t level);
void pack_black_and_white(uint32_t *to, const struct run *run);

/* A pixel that is no ink becomes the nearest one, or with `dither` its part of a pattern of them.
 */
void pack_inks(uint32_t *to, const struct run *run, const struct palette *palette, bool dither);

/* Makes what this thread has packed visible to the display. */
void pack_finish(void);

/* Whether a run of the native format that starts at this address is written past the cache. */
static inline bool pack_streams_to(const uint8_t *address) {
#ifdef __SSE2__
	return (uintptr_t)address % 64 == 0;
#else
	return false;
#endif
}
