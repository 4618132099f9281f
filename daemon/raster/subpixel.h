#pragma once

/* Screen coordinates in 1/256 pixel, and the pixel-centre rule's arithmetic on them. */

#include "raster/drawing.h"

#define SUBPIXELS 256
#define HALF_PIXEL 128

struct subpoint {
	int32_t x, y;
};

/* Never horizontal. An anti-aliased outline's edges lie within the screen. */
struct edge {
	struct subpoint from, to;
};

/* Halves go up. The bias keeps the value positive, where dropping its fraction rounds down. */
static inline int32_t subpixel_round(double pixels) {
	const uint32_t bias = 1u << 31;
	return (int32_t)((uint32_t)(pixels * SUBPIXELS + (bias + 0.5)) - bias);
}

/* The centre of the pixel. On a border, that of the lower pixel. */
static inline int32_t subpixel_snap(int32_t coordinate) {
	return ((coordinate - 1) & -SUBPIXELS) + HALF_PIXEL;
}

/* With y up, the rules are mirrored, so that a picture is the exact reflection of its y-down twin.
 */
static inline struct subpoint subpoint_of(struct point on_screen, bool snap, bool y_up) {
	struct subpoint point = {subpixel_round(on_screen.x),
	                         subpixel_round(y_up ? -on_screen.y : on_screen.y)};
	if (snap) {
		point = (struct subpoint){subpixel_snap(point.x), subpixel_snap(point.y)};
	}
	return (struct subpoint){point.x, y_up ? -point.y : point.y};
}

static inline struct point subpoint_to_point(struct subpoint point) {
	return (struct point){(double)point.x / SUBPIXELS, (double)point.y / SUBPIXELS};
}

/* The first column whose centre is at or past x. */
static inline int first_column(int32_t x) {
	return (x + HALF_PIXEL - 1) >> 8;
}

/* The first row below a boundary. One with its centre on it is on the side of higher y. */
static inline int first_row(int32_t y, bool y_up) {
	return (y + HALF_PIXEL - !y_up) >> 8;
}

/* The pixels whose centres are inside a rectangle. */
static inline struct box centers_between(struct subpoint low, struct subpoint high, bool y_up) {
	return (struct box){first_column(low.x), first_row(low.y, y_up), first_column(high.x),
	                    first_row(high.y, y_up)};
}

/* For a positive divisor. */
static inline int64_t floor_divide(int64_t value, int64_t divisor) {
	/* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): an edge that crosses a row has a height. */
	return value / divisor - (value % divisor < 0);
}

/* Where an edge crosses the centres of rows, one row after another, with no rounding. */
struct crossing {
	int64_t column; /* The first whose centre is on the edge or to its right. */
	int64_t remainder, divisor;
	int64_t column_step, remainder_step;
};

/* `top` is above `bottom`. Only the column is ready: crossing_start prepares the steps too. */
static inline struct crossing crossing_at(struct subpoint top, struct subpoint bottom, int row) {
	int64_t dx = (int64_t)bottom.x - top.x, dy = (int64_t)bottom.y - top.y;
	int64_t down = (int64_t)row * SUBPIXELS + HALF_PIXEL - top.y, divisor = dy * SUBPIXELS;
	int64_t numerator = (top.x - HALF_PIXEL) * dy + down * dx + divisor - 1;
	int64_t column = floor_divide(numerator, divisor);
	return (struct crossing){column, numerator - column * divisor, divisor};
}

static inline struct crossing crossing_start(struct subpoint top, struct subpoint bottom, int row) {
	struct crossing crossing = crossing_at(top, bottom, row);
	int64_t step = ((int64_t)bottom.x - top.x) * SUBPIXELS;
	crossing.column_step = floor_divide(step, crossing.divisor);
	crossing.remainder_step = step - crossing.column_step * crossing.divisor;
	return crossing;
}

static inline void crossing_advance(struct crossing *crossing) {
	crossing->remainder += crossing->remainder_step;
	bool carry = crossing->remainder >= crossing->divisor;
	crossing->remainder -= carry ? crossing->divisor : 0;
	crossing->column += crossing->column_step + carry;
}
