#pragma once

#include "protocol/syntax.h"

struct svg_point {
	double x, y;
};

/* One step of a path, in absolute coordinates, with shorthands spelt out. */
struct svg_segment {
	char verb; /* M, L, Q, C, A or Z. */
	struct svg_point controls[2], to;
	struct svg_point radii;
	double rotation_degrees;
	bool large, sweep;
};

typedef void svg_segment_fn(void *data, const struct svg_segment *segment);

/* Hands over each segment of the text of an SVG `d` attribute. */
bool svg_path_parse(const char *text, svg_segment_fn *take, void *data, struct syntax_error *error);
