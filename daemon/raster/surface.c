#include "raster/surface.h"

#include <string.h>

#include "raster/kernels/set.h"

void surface_blend(const struct surface *surface, uint32_t color) {
	if (!box_empty(surface->area)) {
		kernels->fill(surface, color);
	}
}

void surface_fill(const struct surface *surface, uint32_t pixel) {
	surface_blend(surface, pixel | 0xff000000);
}

void surface_copy(const struct surface *to, const struct surface *from) {
	struct box both = box_intersect(to->area, from->area);
	if (box_empty(both)) {
		return;
	}
	for (int y = both.y0; y < both.y1; y++) {
		memcpy(surface_at(to, both.x0, y), surface_at(from, both.x0, y),
		       box_width(both) * sizeof *to->pixels);
	}
}
