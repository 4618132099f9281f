#pragma once

#include "raster/geometry.h"

/*
 * The screen is the picture as clients see it. The panel shows it turned clockwise by 0, 90, 180
 * or 270 degrees. `width` and `height` here are always the panel's.
 */

static inline bool rotation_swaps_sides(int degrees) {
	return degrees % 180 != 0;
}

static inline struct box rotation_to_panel(int degrees, int width, int height, struct box box) {
	switch (degrees) {
	case 90:
		return (struct box){width - box.y1, box.x0, width - box.y0, box.x1};
	case 180:
		return (struct box){width - box.x1, height - box.y1, width - box.x0, height - box.y0};
	case 270:
		return (struct box){box.y0, height - box.x1, box.y1, height - box.x0};
	default:
		return box;
	}
}

static inline struct point rotation_to_screen(int degrees, int width, int height, struct point at) {
	switch (degrees) {
	case 90:
		return (struct point){at.y, width - at.x};
	case 180:
		return (struct point){width - at.x, height - at.y};
	case 270:
		return (struct point){height - at.y, at.x};
	default:
		return at;
	}
}
