#pragma once

#include <stdint.h>

#include "protocol/limits.h"
#include "protocol/syntax.h"

enum css_gradient_type {
	CSS_LINEAR,

	CSS_RADIAL,
	CSS_CONIC,
};

/* How far a radial gradient reaches. */
enum css_extent {
	CSS_FARTHEST_CORNER,
	CSS_CLOSEST_CORNER,
	CSS_FARTHEST_SIDE,
	CSS_CLOSEST_SIDE,
	CSS_GIVEN_RADII,
};

/* So many pixels, plus a share of some whole. */
struct css_length {
	double pixels, share;
};

struct css_stop {
	uint32_t color;
	bool placed;
	struct css_length position;
};

/* A gradient as written, before it is laid over a box. */
struct css_gradient {
	enum css_gradient_type type;
	bool repeating;
	double degrees;
	int toward_x,
		toward_y; /* Linear: -1, 0 or 1 from "to left" and the like; both 0 with an angle. */
	bool circle;
	enum css_extent extent;
	struct css_length radii[2], center[2];
	int stop_count; /* One more than the limit, when there were too many. */
	struct css_stop stops[LIMIT_STOPS];
};

bool css_gradient_parse(const char *text, struct css_gradient *gradient,
                        struct syntax_error *error);

static inline double css_length_resolve(struct css_length length, double whole) {
	return length.pixels + length.share * whole;
}
