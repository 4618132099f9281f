#pragma once

/* The pixel-centre rule as the manual words it, a pixel at a time, in the axes that the user chose.
 */

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* In 1/256 pixel. */
struct exact_point {
	int64_t x, y;
};

/* Whether the edge crosses the line through the centres of that row. */
static inline bool model_crosses_row(struct exact_point a, struct exact_point b, int row) {
	return (a.y <= row * 256 + 128) != (b.y <= row * 256 + 128);
}

/* The edge's share of the winding number: it counts if it is at or left of the centre. */
static inline int model_winding(struct exact_point a, struct exact_point b, int column, int row) {
	if (!model_crosses_row(a, b, row)) {
		return 0;
	}
	int sign = b.y > a.y ? 1 : -1;
	int64_t right =
		(column * 256 + 128 - a.x) * (b.y - a.y) - (row * 256 + 128 - a.y) * (b.x - a.x);
	return right * sign >= 0 ? sign : 0;
}
