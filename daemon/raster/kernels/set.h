#pragma once

#include "raster/shader.h"
#include "raster/subpixel.h"

#if defined(__AARCH64EL__) || (defined(__ARMEL__) && defined(__ARM_PCS_VFP))
#define HAVE_NEON_KERNELS
#endif

/* A kernel may read this many bytes past the end of a mask's row. */
#define MASK_SLACK_BYTES 16

/* The most pixels that any set has in a vector. */
#define MAX_LANES 16

/*
 * A box with round corners, or a circle. With d the signed distance from a pixel's indices to the
 * core, its coverage is (reach - d) * gain, held within 0 and 1.
 */
struct rounded {
	float left, top, right, bottom; /* The core: the centres of the corners. */
	float reach, gain;
	uint32_t squared;
};

#define BAND_ROWS 16
/* The sum of the cells up to a pixel that one outline covers wholly. */
#define CELL_FULL (1 << 16)
#define MARK_COLUMNS 4

/*
 * Up to BAND_ROWS rows of an outline. A pixel's cell is its coverage less that of the pixel on its
 * left. The cells are stored a column after another, so that a vector holds several rows: an edge
 * then crosses all of them at once, and the running sum along the rows is one addition a column.
 */
struct cell_band {
	struct box area;
	uint32_t *cells; /* BAND_ROWS for each column, and aligned to that size. */
	uint64_t *marks; /* A bit for each MARK_COLUMNS columns, set where an edge changed a cell. */
	uint32_t sums[BAND_ROWS]; /* Of the cells that have been swept. */
	bool even_odd;
};

#define QUAD_COLUMNS 4
#define MAX_QUADS 512

/*
 * A quad is four pixels side by side, with a coverage each. Quads from any rows share a vector, so
 * thin lines and slanting edges fill its lanes as well as a wide span does. Quads never overlap.
 */
struct quads {
	int count;
	/* y << 16 | x, from the surface's corner. Kernels may write past `count`. */
	uint32_t places[MAX_QUADS + MAX_LANES];
	uint32_t coverages[MAX_QUADS + MAX_LANES]; /* The left pixel's is the low byte. */
};

/* How the columns of a picture make those of a narrower one. */
struct column_filter {
	int source_count;
	int count;            /* A multiple of MAX_LANES. */
	int taps;             /* Each column is a weighted sum of this many of the source's... */
	const int *firsts;    /* ...from this one on. They never fall, and no tap is past the source. */
	const float *weights; /* Of every column's first tap, then of the second, and so on. */
};

/* A row of the narrower picture, while the rows of the source are added to it. */
struct open_row {
	float *sums;      /* Room for four a column, which only the kernel reads. */
	float weight;     /* Of this row of the source. */
	bool is_new;      /* This is its first. */
	uint32_t *pixels; /* Unless NULL, this is its last, and the result goes here. */
};

/* A channel of 8 bits or fewer in a 16-bit pixel: its highest value, and what 1 is worth there. */
struct narrow_channel {
	uint16_t most, unit;
};

struct narrow_format {
	struct narrow_channel red, green, blue;
	uint16_t spare; /* The bits that every pixel has. */
};

#define THRESHOLD_COLUMNS 8

/*
 * The inner loops. Those that take a surface paint all of it, unless they take quads too. A colour
 * is 0xAARRGGBB and not premultiplied. The scalar set is the definition, and the others give the
 * same bytes.
 */
struct kernel_set {
	const char *name;
	void (*fill)(const struct surface *to, uint32_t color);
	void (*fill_mask)(const struct surface *to, uint32_t color, struct mask mask);
	void (*fill_rounded)(const struct surface *to, uint32_t color, const struct rounded *shape);

	/* Stores the premultiplied colours of a gradient or a texture, whatever alpha it has left. */
	void (*sample)(const struct surface *to, const struct shader *shader);
	/* Takes any shader. There is at least one quad. */
	void (*shade_quads)(const struct surface *to, const struct shader *shader, struct quads *quads);

	/* May write up to MASK_SLACK_BYTES past the last row. The rows are as long as the box. */
	void (*mask_rounded)(uint8_t *mask, struct box box, const struct rounded *shape);
	/* Adds anti-aliased edges to the cells. What lies left of the band goes to its first column. */
	void (*add_edges)(const struct cell_band *band, const struct edge *edges, size_t count);
	/*
	 * Sums and zeroes the cells of `width` columns, a multiple of QUAD_COLUMNS, and appends the
	 * quads that have any coverage. `place` is that of the first. Returns whether any sum is not 0.
	 */
	bool (*sweep)(struct cell_band *band, int column, int width, uint32_t place,
	              struct quads *quads);

	/* Blends premultiplied pixels at `alpha`, through the mask if that has bytes. */
	void (*blit)(const struct surface *to, const struct surface *from, uint32_t alpha,
	             struct mask mask, bool opaque);
	/* `weight`, below 256, is the share of `b`. All three have one area, and `to` may be either. */
	void (*cross_fade)(const struct surface *to, const struct surface *a, const struct surface *b,
	                   uint32_t weight);

	/* Narrows a row of the source, and adds it to each of the rows. */
	void (*shrink_row)(const struct column_filter *filter, const uint32_t *source,
	                   const struct open_row *rows, int row_count);
	/*
	 * A channel becomes (value * most + threshold) / 255. The thresholds are below 255, and repeat
	 * every THRESHOLD_COLUMNS.
	 */
	void (*narrow)(uint16_t *to, const uint32_t *pixels, int count,
	               const struct narrow_format *format, const uint16_t *thresholds);
};

extern const struct kernel_set kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512,
	kernels_neon;

/* The chosen set. */
extern const struct kernel_set *kernels;

/* Rounds a width up to one that no kernel set has to finish a pixel at a time. */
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

/* Marks the columns from `first` to `last`, both included, which count from the band's first. */
static inline void cells_mark(uint64_t *marks, unsigned first, unsigned last) {
	first /= MARK_COLUMNS;
	last /= MARK_COLUMNS;
	uint64_t bits = UINT64_MAX << first % 64;
	for (unsigned word = first / 64; word < last / 64; word++, bits = UINT64_MAX) {
		marks[word] |= bits;
	}
	marks[last / 64] |= bits & UINT64_MAX >> (63 - last % 64);
}

/*
 * An edge's area is taken as if it fell no more rows than this for each column. That changes less
 * than a level of coverage, and keeps the rounding of its x from being magnified.
 */
#define MAX_STEEPNESS 256.0f

/* Positions along a gradient that repeats are held within this, so that they fit an integer. */
#define POSITION_MAX 0x1p22f

/*
 * The arctangent of z in turns, for z from -1 to 1 (Abramowitz and Stegun, 4.4.47). The last term
 * is a little smaller than theirs, so that the result never passes an eighth.
 */
#define ARCTANGENT_TURNS(z, z2) \
	((z) *                      \
	 (0.15913362f +             \
	  (z2) * (-0.05256880f + (z2) * (0.02867033f + (z2) * (-0.01354934f + (z2)*0.0033141f)))))
