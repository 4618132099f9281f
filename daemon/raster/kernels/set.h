#pragma once

#include "raster/paint.h"
#include "raster/surface.h"

/* A kernel may read this many bytes past the end of a mask's row. */
#define MASK_SLACK_BYTES 8

/* The sum of the cells up to a pixel that one outline covers wholly. */
#define CELL_FULL (1 << 16)

/* The positions along a gradient from `from` up to the next segment's. */
struct ramp_segment {
	float from;
	float scale; /* Takes the distance from `from` to a weight of 0 to 32767. */
	/* Premultiplied blue and red, then green and alpha. A base is 8.6 and a delta 8.7. */
	int16_t base[4], delta[4];
};

/* One row of a gradient. At column x, u is u0 + x * du, and v likewise. */
struct gradient_row {
	enum paint_type type; /* The position is u, the length of (u, v), or its angle. */
	enum extend extend;
	float u0, du, v0, dv; /* dv is 0 unless the gradient is conic. */
	const struct ramp_segment *ramp;
};

/*
 * A box with round corners, or a circle. With d the signed distance from a pixel's indices to the
 * core, its coverage is (reach - d) * gain, held within 0 and 1.
 */
struct rounded {
	float left, top, right, bottom; /* The core: the centres of the corners. */
	float reach, gain;
	uint32_t squared;
};

/* Rows of signed changes in coverage. A kernel zeroes those that it reads. */
struct cell_rows {
	uint32_t *cells;
	size_t stride_cells;
	uint32_t *sums; /* For each row, the sum of the cells to the left. Kernels add to it. */
	bool even_odd;
};

/*
 * The inner loops. Those that take a surface paint all of it with a colour, which is 0xAARRGGBB
 * and not premultiplied. The scalar set is the definition, and the others give the same bytes.
 */
struct kernel_set {
	const char *name;
	void (*fill)(const struct surface *to, uint32_t color);
	void (*fill_mask)(const struct surface *to, uint32_t color, const uint8_t *mask,
	                  size_t stride_bytes);
	void (*fill_cells)(const struct surface *to, uint32_t color, const struct cell_rows *rows);
	void (*fill_rounded)(const struct surface *to, uint32_t color, const struct rounded *shape);

	/* One row of coverage, for paints that are more than a colour. */
	void (*mask_cells)(uint8_t *mask, int count, const struct cell_rows *row);
	void (*mask_rounded)(uint8_t *mask, int count, int x, int y, const struct rounded *shape);

	/* On long rows in the cache, memcpy turns to a string move, which is slower. */
	void (*copy)(uint32_t *to, int count, const uint32_t *source);

	/* Premultiplied pixels: made, and blended at `alpha` through a mask, which may be NULL. */
	void (*gradient)(uint32_t *out, int count, int x, const struct gradient_row *row);
	void (*composite)(uint32_t *to, int count, const uint32_t *source, const uint8_t *mask,
	                  uint32_t alpha);
};

extern const struct kernel_set kernels_scalar, kernels_sse2, kernels_avx2, kernels_neon;

/* The chosen set. */
extern const struct kernel_set *kernels;

/* Rounds a width up to one that every kernel set takes in whole vectors, which is quickest. */
static inline int whole_vectors(int columns) {
	return (columns + 7) & -8;
}

/* Correctly rounded, for up to 255 * 255. */
static inline uint32_t div255(uint32_t value) {
	return (value + 128) * 257 >> 16;
}

/* From a sum of cells to 0 to 255. */
static inline uint32_t cells_coverage(uint32_t sum, bool even_odd) {
	uint32_t coverage = (sum >> 31 ? -sum : sum) >> 8;
	return even_odd ? MIN(coverage & 511, ~coverage & 511) : MIN(coverage, 255);
}

/* Positions along a gradient that repeats are held within this, so that they fit an integer. */
#define POSITION_MAX 0x1p22f

/* The arctangent of z in turns, for z from 0 to 1 (Abramowitz and Stegun, 4.4.47). */
#define ARCTANGENT_TURNS(z, z2) \
	((z) *                      \
	 (0.15913362f +             \
	  (z2) * (-0.05256880f + (z2) * (0.02867033f + (z2) * (-0.01354934f + (z2)*0.00331601f)))))

/* Walks from any segment to the one that holds the position. */
static inline const struct ramp_segment *ramp_find(const struct ramp_segment *segment,
                                                   float position) {
	while (position < segment->from) {
		segment--;
	}
	while (position >= segment[1].from) {
		segment++;
	}
	return segment;
}
