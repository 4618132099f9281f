#pragma once

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "output/format.h"
#include "protocol/macros.h"
#include "raster/palette.h"

/* The side of the dither pattern, and how many pixels are packed at a time. */
#define PACK_LANES 8
/* The longest run. It stays in the first-level cache through all that is done to it. */
#define PACK_MAX_PIXELS 512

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

#ifdef __SSE2__
#define PACK_PASSES_CACHE true

/* Whole cache lines pass the cache by, so that none of them is read before it is written. */
static inline void pack_copy(uint8_t *to, const void *pixels, size_t bytes) {
	const uint8_t *from = pixels;
	size_t at = MIN(-(uintptr_t)to % 64, bytes);
	if (at) {
		memcpy(to, from, at);
	}
	for (; at + 64 <= bytes; at += 64) {
#pragma GCC unroll 4
		for (int i = 0; i < 64; i += 16) {
			_mm_stream_si128((__m128i *)(to + at + i),
			                 _mm_loadu_si128((const __m128i *)(from + at + i)));
		}
	}
	if (at < bytes) {
		memcpy(to + at, from + at, bytes - at);
	}
}
#else
#define PACK_PASSES_CACHE false

static inline void pack_copy(uint8_t *to, const void *pixels, size_t bytes) {
	memcpy(to, pixels, bytes);
}
#endif
