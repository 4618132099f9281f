#pragma once

#include "raster/shader.h"

/*
 * A gradient's ramp is a list of segments, each for the positions from its own start up to the next
 * one's. It is stored as one table for each of these fields, so that a vector can look lanes up.
 */
enum ramp_field {
	RAMP_SCALE, /* Takes the distance from the start to a weight of 0 to 32767. */
	/* Two premultiplied 16-bit channels each. A base is 8.6 and a delta 8.7 in fixed point. */
	RAMP_BASE_BLUE_RED,
	RAMP_BASE_GREEN_ALPHA,
	RAMP_DELTA_BLUE_RED,
	RAMP_DELTA_GREEN_ALPHA,
	RAMP_START, /* Past the last segment, it is infinite. */
	RAMP_FIELDS,
};

/* A table's length is a multiple of this. */
#define RAMP_QUAD 4

union ramp_entry {
	float real;
	uint32_t channels;
};

/*
 * A pixel's position along the ramp is u, the length of (u, v), or its angle. Row y starts with
 * u0 + y * uy, and each column adds ux. So does v, whose vx is 0 unless the gradient is conic.
 */
struct gradient_shader {
	struct shader base;
	double u0, uy, v0, vy;
	/* If `sheared`, each row is the first one moved by y * shear, rounded to whole columns. */
	double shear;
	float ux, vx;
	float repeats; /* How often a conic gradient's ramp goes round. */
	/* Columns count from here, near the gradient's origin, where floats are finest. */
	int first_column;
	enum extend extend;
	float low, high; /* Positions are held within these. */
	uint32_t sheared, segment_count, table_length;
	union ramp_entry ramp[];
};

static inline const union ramp_entry *ramp_table(const struct gradient_shader *shader,
                                                 enum ramp_field field) {
	return shader->ramp + field * shader->table_length;
}

static inline int gradient_shift(const struct gradient_shader *shader, int y) {
	return (int)(y * shader->shear + copysign(0.5, shader->shear));
}

/* Whether rows start at a u from 0 to 2, where floats are finest, as the ramp repeats anyway. */
static inline bool gradient_wraps_rows(const struct gradient_shader *shader) {
	return shader->base.type == PAINT_LINEAR && shader->extend != EXTEND_PAD;
}

size_t gradient_max_bytes(const struct gradient *gradient);
void gradient_init(struct shader *base, const struct paint *paint, const struct pen *pen);

/* Replaces the whole surface, with an opaque linear gradient. */
void gradient_replace(const struct shader *base, const struct surface *to);
