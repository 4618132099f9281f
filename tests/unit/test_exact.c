/* The pixel-centre rule, against a model in whole numbers. */

#include "canvas.h"
#include "center_model.h"

#define WIDTH 72
#define HEIGHT 40

static struct pen aliased_pen(struct canvas *canvas, uint32_t color, bool y_up) {
	struct pen pen = drawing_pen(&canvas->drawing, color);
	pen.aliased = true;
	pen.y_up = y_up;
	pen.transform = y_up ? (struct matrix){1, 0, 0, -1, 0, HEIGHT} : MATRIX_IDENTITY;
	return pen;
}

static bool is_filled(const struct canvas *canvas, int x, int y, bool y_up) {
	uint32_t pixel = canvas_pixel(canvas, x, y_up ? HEIGHT - 1 - y : y);
	CHECK(pixel == BLACK || pixel == WHITE);
	return pixel == WHITE;
}

static void test_a_square_fills_25_pixels(struct canvas *canvas) {
	struct pen pen = aliased_pen(canvas, WHITE, false);
	canvas_add_loop(canvas, (struct point[]){{0, 0}, {5, 0}, {5, 5}, {0, 5}}, 4);
	drawing_add_fill(&canvas->drawing, &pen, &canvas->path, FILL_EVEN_ODD);
	canvas_show(canvas, BLACK);
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		CHECK(is_filled(canvas, i % WIDTH, i / WIDTH, false) == (i % WIDTH < 5 && i / WIDTH < 5));
	}
}

/* Mostly on centres and borders, where the rule has to decide. */
static double random_coordinate(uint64_t *seed, int size) {
	int kind = random_int(seed, 0, 19);
	if (kind == 0) {
		return random_int(seed, -999000, 999000) + 0.5;
	}
	return kind < 5 ? random_real(seed, -5, size + 5) : random_int(seed, -10, 2 * size + 10) / 2.0;
}

static int64_t model_coordinate(double value, bool snap) {
	double rounded = floor(value * 256 + 0.5);
	return (int64_t)(snap ? ceil(rounded / 256) * 256 - 128 : rounded);
}

static void check_polygon(struct canvas *canvas, const struct point *points, int count,
                          enum fill_rule rule, const struct pen *pen) {
	struct exact_point exact[12];
	for (int i = 0; i < count; i++) {
		exact[i] = (struct exact_point){model_coordinate(points[i].x, pen->snap),
		                                model_coordinate(points[i].y, pen->snap)};
	}
	for (int y = 0; y < HEIGHT; y++) {
		for (int x = 0; x < WIDTH; x++) {
			int winding = 0;
			for (int i = 0, last = count - 1; i < count; last = i++) {
				winding += model_winding(exact[last], exact[i], x, y);
			}
			CHECK_THAT(is_filled(canvas, x, y, pen->y_up) ==
			               (rule == FILL_NONZERO ? winding != 0 : winding % 2 != 0),
			           "at %d,%d of a polygon from %g,%g", x, y, points->x, points->y);
		}
	}
}

static void test_polygons_and_rectangles(struct canvas *canvas) {
	uint64_t seed = 7;
	for (int i = 0; i < 2400; i++) {
		struct pen pen = aliased_pen(canvas, WHITE, i & 1);
		pen.snap = i & 2;
		enum fill_rule rule = i & 4 ? FILL_NONZERO : FILL_EVEN_ODD;
		struct point points[12];
		int count = random_int(&seed, 3, ARRAY_LENGTH(points));
		for (int j = 0; j < count; j++) {
			points[j].x = random_coordinate(&seed, i & 8 ? WIDTH : WIDTH / 4);
			points[j].y = j && random_int(&seed, 0, 5) == 0 ? points[j - 1].y
			                                                : random_coordinate(&seed, HEIGHT);
		}
		if (i % 7 == 0) {
			struct point a = points[0], c = points[2];
			points[1] = (struct point){c.x, a.y};
			points[3] = (struct point){a.x, c.y};
			count = 4;
			drawing_add_rect(&canvas->drawing, &pen, (struct rect){a.x, a.y, c.x - a.x, c.y - a.y},
			                 0, 0, FALLOFF_LINEAR);
		} else {
			canvas_add_loop(canvas, points, count);
			drawing_add_fill(&canvas->drawing, &pen, &canvas->path, rule);
		}
		canvas_show(canvas, BLACK);
		check_polygon(canvas, points, count, rule, &pen);
	}
}

static void test_circles(struct canvas *canvas) {
	uint64_t seed = 8;
	for (int i = 0; i < 600; i++) {
		struct pen pen = aliased_pen(canvas, WHITE, i & 1);
		struct point center;
		center.x = random_coordinate(&seed, WIDTH);
		center.y = random_coordinate(&seed, HEIGHT);
		double radius = fabs(random_coordinate(&seed, 26));
		drawing_add_circle(&canvas->drawing, &pen, center, radius, 0, FALLOFF_LINEAR);
		canvas_show(canvas, BLACK);
		int64_t r = model_coordinate(radius, false);
		for (int j = 0; j < WIDTH * HEIGHT; j++) {
			int64_t dx = j % WIDTH * 256 + 128 - model_coordinate(center.x, false);
			int64_t dy = j / WIDTH * 256 + 128 - model_coordinate(center.y, false);
			bool inside = dx * dx + dy * dy < r * r || (dx * dx + dy * dy == r * r && dx < 0);
			CHECK_THAT(is_filled(canvas, j % WIDTH, j / WIDTH, pen.y_up) == inside,
			           "case %d, pixel %d", i, j);
		}
	}
}

/* Splits the triangle at a point inside it or on a side, for as long as `depth` lasts. */
static void add_triangulation(struct canvas *canvas, const struct pen *pen,
                              const struct point corners[3], int depth, uint64_t *seed) {
	if (depth == 0) {
		path_reset(&canvas->path);
		canvas_add_loop(canvas, corners, 3);
		drawing_add_fill(&canvas->drawing, pen, &canvas->path, FILL_NONZERO);
		return;
	}
	/* In quarters, so that four splits still land on the 1/256 grid. */
	int heavy = random_int(seed, 0, 2), on_side = random_int(seed, 0, 1);
	struct point a = corners[heavy], b = corners[(heavy + 1) % 3], c = corners[(heavy + 2) % 3];
	struct point other = on_side ? b : c;
	struct point split = {(2 * a.x + b.x + other.x) / 4, (2 * a.y + b.y + other.y) / 4};
	add_triangulation(canvas, pen, (struct point[]){a, b, split}, depth - 1, seed);
	add_triangulation(canvas, pen, (struct point[]){split, c, b}, depth - 1, seed);
	add_triangulation(canvas, pen, (struct point[]){c, a, split}, depth - 1, seed);
}

static void test_a_triangulation_fills_each_pixel_once(struct canvas *canvas) {
	uint64_t seed = 9;
	for (int i = 0; i < 60; i++) {
		struct pen pen = aliased_pen(canvas, 0x80ffffff, i & 1);
		struct point corners[] = {
			{-0.5, -0.5}, {WIDTH + 8.5, -0.5}, {WIDTH + 8.5, HEIGHT + 0.5}, {-0.5, HEIGHT + 0.5}};
		struct point hub;
		hub.x = random_int(&seed, 0, WIDTH) + 0.5;
		hub.y = random_int(&seed, 0, HEIGHT) + 0.5;
		for (int side = 0; side < 4; side++) {
			add_triangulation(canvas, &pen,
			                  (struct point[]){hub, corners[side], corners[(side + 1) % 4]}, i % 5,
			                  &seed);
		}
		canvas_show(canvas, BLACK);
		for (int j = 0; j < WIDTH * HEIGHT; j++) {
			CHECK_THAT(canvas->surface.pixels[j] == 0xff808080, "case %d, pixel %d", i, j);
		}
	}
}

int main(void) {
	struct canvas canvas;
	canvas_init(&canvas, WIDTH, HEIGHT);
	test_a_square_fills_25_pixels(&canvas);
	test_polygons_and_rectangles(&canvas);
	test_circles(&canvas);
	test_a_triangulation_fills_each_pixel_once(&canvas);
	test_canvas_finish(&canvas);
	return 0;
}
