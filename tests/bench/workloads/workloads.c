#include "bench.h"
#include "tests/unit/check.h"

const struct gradient_stop gradient_stops[] = {{0, 0xff102040}, {0.5, 0xffe06030}, {1, 0xfff0f0c0}};

/* The corner of a box of that size, somewhere on the screen. */
static struct point place(uint64_t *seed, double width, double height) {
	double x = random_real(seed, 0, SCREEN_WIDTH - width);
	return (struct point){x, random_real(seed, 0, SCREEN_HEIGHT - height)};
}

static struct point place_center(uint64_t *seed, double radius) {
	struct point corner = place(seed, 2 * radius, 2 * radius);
	return (struct point){corner.x + radius, corner.y + radius};
}

static void half_opaque(struct item *item, struct point *points, uint64_t *seed) {
	item->color &= 0x80ffffff;
}

static void square(struct item *item, struct point *points, uint64_t *seed) {
	struct point corner = place(seed, RECT_SIDE, RECT_SIDE);
	item->at = (struct point){floor(corner.x), floor(corner.y)};
}

static void small_polygon(struct item *item, struct point *points, uint64_t *seed) {
	int count = item->point_count = random_int(seed, 5, 7);
	for (int i = 0; i < count; i++) {
		double angle = (i + random_real(seed, 0, 0.8)) * 2 * M_PI / count;
		double radius = random_real(seed, 0.7, 1);
		points[i] = (struct point){radius * cos(angle), radius * sin(angle)};
	}
	double area = 0;
	for (int i = 0, last = count - 1; i < count; last = i++) {
		area += (points[last].x * points[i].y - points[i].x * points[last].y) / 2;
	}
	double scale = sqrt(random_real(seed, 400, 1000) / area);
	struct point center = place_center(seed, scale);
	for (int i = 0; i < count; i++) {
		points[i] = (struct point){center.x + scale * points[i].x, center.y + scale * points[i].y};
	}
}

static void small_circle(struct item *item, struct point *points, uint64_t *seed) {
	item->radius = random_real(seed, 10, 20);
	item->at = place_center(seed, item->radius);
}

static void feathered(struct item *item, struct point *points, uint64_t *seed) {
	item->at = place_center(seed, FEATHER_RADIUS);
}

static void tangle(struct item *item, struct point *points, uint64_t *seed) {
	struct point corner = place(seed, 256, 256);
	item->point_count = 40;
	for (int i = 0; i < item->point_count; i++) {
		points[i].x = corner.x + random_real(seed, 0, 256);
		points[i].y = corner.y + random_real(seed, 0, 256);
	}
}

static void chart(struct item *item, struct point *points, uint64_t *seed) {
	struct point corner = place(seed, 600, 200);
	item->point_count = MAX_POINTS;
	for (int i = 0; i < MAX_POINTS; i++) {
		points[i] =
			(struct point){corner.x + i * 600.0 / MAX_POINTS, corner.y + random_real(seed, 0, 200)};
	}
}

static void caption(struct item *item, struct point *points, uint64_t *seed) {
	struct point corner = place(seed, 12 * TEXT_SIZE, 2 * TEXT_SIZE);
	item->at = (struct point){floor(corner.x), floor(corner.y) + TEXT_SIZE};
}

const struct workload workloads[] = {
	{"Opaque full fill", TASK_FILL, 8, NULL, 1},
	{"50% full fill", TASK_FILL, 8, half_opaque, 1},
	{"64x64 rect", TASK_RECT, 2000, square, 1.3},
	{"Full linear gradient", TASK_LINEAR, 4, NULL, 2},
	{"Full radial gradient", TASK_RADIAL, 4, NULL, 1.5},
	{"Small polygon", TASK_POLYGON, 2000, small_polygon, 1.2},
	{"Small circle", TASK_CIRCLE, 2000, small_circle, 3},
	{"Feathered circle", TASK_FEATHERED, 100, feathered, 2},
	{"40-vertex polygon", TASK_POLYGON, 50, tangle, 1},
	{"200-point line", TASK_LINE, 20, chart, 1},
	{"20 characters", TASK_TEXT, 500, caption, .cairo_target = 2},
	{"Small polygon, aliased", TASK_POLYGON, 2000, small_polygon, .aliased = true},
	{"Small circle, aliased", TASK_CIRCLE, 2000, small_circle, .aliased = true},
	{"Mesh of 10,000 triangles", TASK_MESH, 1},
	{"Frame to dithered RGB565", TASK_RGB565, 4},
	{"Frame rotated by 90", TASK_ROTATE, 4},
};

const size_t workload_count = ARRAY_LENGTH(workloads);
