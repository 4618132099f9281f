#pragma once

#include <stddef.h>

#include "raster/bitmap.h"
#include "raster/geometry.h"

/* What a client may give, and two more where a repeating gradient is cut at its centre. */
#define GRADIENT_MAX_STOPS 66

enum paint_type {
	PAINT_SOLID,
	PAINT_LINEAR,
	PAINT_RADIAL,
	PAINT_CONIC,
	PAINT_BITMAP,
};

/* What lies outside 0 to 1 along a gradient. */
enum extend {
	EXTEND_PAD,
	EXTEND_REPEAT,
	EXTEND_REFLECT,
};

struct gradient_stop {
	double offset; /* Never below the one before. Past 0 or 1, it only tints what is between. */
	uint32_t color;
};

/* In the shape's own coordinates. One of no size shows its last stop. */
struct gradient {
	struct point from;  /* The start, or the centre. */
	struct point to;    /* Linear: the end. */
	struct point radii; /* Radial. */
	double degrees;     /* Conic: where it starts, clockwise on the screen from 12 o'clock. */
	enum extend extend;
	size_t stop_count;
	const struct gradient_stop *stops;
	double repeats; /* Conic: how many times its stops go round. 0 stands for once. */
};

struct texture {
	struct bitmap *bitmap;   /* BITMAP_ARGB. */
	struct matrix to_screen; /* The pen's transform does not apply. */
	bool repeat;             /* Otherwise the edge pixels go on for ever. */
	bool nearest;            /* Otherwise bilinear. */
};

/* Colours are 0xAARRGGBB, not premultiplied. A paint borrows its stops or bitmap. */
struct paint {
	enum paint_type type;
	union {
		uint32_t color;
		struct gradient gradient;
		struct texture texture;
	};
};

static inline struct paint paint_solid(uint32_t color) {
	return (struct paint){.type = PAINT_SOLID, .color = color};
}
