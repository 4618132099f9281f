#include "raster/rounded.h"
#include "raster/subpixel.h"

struct disc {
	struct subpoint center;
	int64_t radius;
};

static int64_t floor_sqrt(int64_t value) {
	int64_t root = (int64_t)sqrt((double)value);
	root -= root * root > value;
	return root + ((root + 1) * (root + 1) <= value);
}

static void paint(const struct shape *shape, const struct surface *to,
                  struct rasterizer *rasterizer) {
	const struct disc *disc = shape_body(shape);
	struct surface window = surface_window(to, shape->bounds);
	surface_prefetch(&window);
	for (int y = window.area.y0; y < window.area.y1; y++) {
		int64_t dy = (int64_t)y * SUBPIXELS + HALF_PIXEL - disc->center.y;
		int64_t square = disc->radius * disc->radius - dy * dy;
		if (square > 0) {
			/* A centre exactly on the circle counts on the left alone. */
			int32_t left = (int32_t)floor_sqrt(square);
			int32_t right = left + ((int64_t)left * left < square);
			shader_fill_span(shape_shader(shape), &window, first_column(disc->center.x - left),
			                 first_column(disc->center.x + right), y);
		}
	}
}

static const struct shape_type disc_type = {.paint = paint};

void disc_add(struct drawing *drawing, const struct pen *pen, struct point center, double radius) {
	int32_t r = subpixel_round(radius);
	struct subpoint at = subpoint_of(center, false, pen->y_up);
	struct box bounds = centers_between((struct subpoint){at.x - r, at.y - r},
	                                    (struct subpoint){at.x + r, at.y + r}, pen->y_up);
	shape_add(drawing, pen, &disc_type, bounds, &(struct disc){at, r}, sizeof(struct disc));
}
