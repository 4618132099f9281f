/* Meshes against a model that finds each pixel's nearest polygon on its own. */

#include <string.h>

#include "canvas.h"
#include "center_model.h"

#define WIDTH 96
#define HEIGHT 64
#define MAX_VERTICES 12

struct polygon {
	struct vertex vertices[MAX_VERTICES];
	int count;
	struct paint paint;
};

static struct exact_point exact_of(struct vertex vertex) {
	return (struct exact_point){(int64_t)(vertex.x * 256), (int64_t)(vertex.y * 256)};
}

/* Along the edges, then along the row. False outside the polygon. */
static bool model_depth(const struct polygon *polygon, int column, int row, double *depth) {
	struct vertex left = {-INFINITY}, right = {INFINITY};
	bool inside = false;
	for (int i = 0, last = polygon->count - 1; i < polygon->count; last = i++) {
		struct vertex a = polygon->vertices[last], b = polygon->vertices[i];
		if (model_crosses_row(exact_of(a), exact_of(b), row)) {
			double t = (row + 0.5 - a.y) / (b.y - a.y);
			struct vertex at = {a.x + t * (b.x - a.x), 0, a.z + t * (b.z - a.z)};
			bool to_the_left = model_winding(exact_of(a), exact_of(b), column, row);
			inside ^= to_the_left;
			left = to_the_left && at.x > left.x ? at : left;
			right = !to_the_left && at.x < right.x ? at : right;
		}
	}
	*depth = left.z + (right.z - left.z) * (column + 0.5 - left.x) / (right.x - left.x);
	return inside;
}

static void paint_model(const struct surface *want, const struct polygon *polygons, int count,
                        bool y_up) {
	for (int y = 0; y < HEIGHT; y++) {
		double nearest[WIDTH] = {0};
		uint32_t *row = surface_at(want, 0, y_up ? HEIGHT - 1 - y : y);
		for (const struct polygon *polygon = polygons; polygon < polygons + count; polygon++) {
			bool on_row = false;
			for (int i = 1; i < polygon->count; i++) {
				on_row |= model_crosses_row(exact_of(polygon->vertices[0]),
				                            exact_of(polygon->vertices[i]), y);
			}
			for (int x = 0; on_row && x < WIDTH; x++) {
				double depth;
				if (model_depth(polygon, x, y, &depth) && (row[x] == BLACK || depth > nearest[x])) {
					nearest[x] = depth;
					row[x] = polygon->paint.color;
				}
			}
		}
	}
}

static void make_polygon(struct polygon *polygon, int index, int count, double spread,
                         uint64_t *seed) {
	*polygon = (struct polygon){.count = count, .paint = paint_solid(BLACK + 1 + index)};
	int x = random_int(seed, 0, WIDTH), y = random_int(seed, 0, HEIGHT);
	for (int i = 0; i < count; i++) {
		polygon->vertices[i].x = x + round(random_real(seed, -spread, spread) * 256) / 256;
		polygon->vertices[i].y = y + round(random_real(seed, -spread, spread) * 2) / 2;
		polygon->vertices[i].z = random_real(seed, -500, 500);
	}
}

static void check_any_order(struct canvas *canvas, int count, int max_vertices, double spread,
                            uint64_t seed) {
	struct polygon *polygons = calloc(count, sizeof *polygons);
	struct face *faces = calloc(count, sizeof *faces);
	CHECK(polygons && faces);
	for (int i = 0; i < count; i++) {
		make_polygon(&polygons[i], i, random_int(&seed, 3, max_vertices), spread, &seed);
		faces[i] = (struct face){polygons[i].vertices, polygons[i].count, &polygons[i].paint};
	}
	struct pen pen = drawing_pen(&canvas->drawing, 0);
	pen.y_up = random_int(&seed, 0, 1);
	pen.transform = pen.y_up ? (struct matrix){1, 0, 0, -1, 0, HEIGHT} : MATRIX_IDENTITY;
	struct surface want = surface_allocate(canvas->surface.area, BLACK);
	paint_model(&want, polygons, count, pen.y_up);
	for (int order = 0; order < 4; order++) {
		drawing_add_mesh(&canvas->drawing, &pen, faces, count, 1);
		canvas_show(canvas, BLACK);
		CHECK_THAT(memcmp(want.pixels, canvas->surface.pixels, box_area(want.area) * 4) == 0,
		           "%d polygons, order %d", count, order);
		for (int i = 1; i < count; i++) {
			struct face *other = &faces[random_int(&seed, 0, i)], held = *other;
			*other = faces[i];
			faces[i] = held;
		}
	}
	free(want.pixels);
	free(faces);
	free(polygons);
}

static void show_faces(struct canvas *canvas, const struct face *faces, size_t count) {
	struct pen pen = drawing_pen(&canvas->drawing, 0);
	drawing_add_mesh(&canvas->drawing, &pen, faces, count, 1);
	canvas_show(canvas, BLACK);
}

static void test_the_earlier_polygon_wins_a_tie(struct canvas *canvas) {
	struct paint red = paint_solid(0xffff0000), blue = paint_solid(0xff0000ff);
	/* Both lie in the plane z = x / 3 + y / 7. */
	const struct vertex small[] = {{21, 7, 8}, {63, 14, 23}, {42, 49, 21}};
	const struct vertex large[] = {{0, 0, 0}, {210, 0, 70}, {0, 210, 30}};
	show_faces(canvas, (struct face[]){{large, 3, &blue}, {small, 3, &red}}, 2);
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		CHECK(canvas->surface.pixels[i] == blue.color);
	}
	show_faces(canvas, (struct face[]){{small, 3, &red}, {large, 3, &blue}}, 2);
	for (int x = 32; x < 52; x++) {
		CHECK(canvas_pixel(canvas, x, 20) == red.color);
	}
}

static void test_boundaries(struct canvas *canvas) {
	struct paint red = paint_solid(0xffff0000), blue = paint_solid(0xff0000ff),
				 white = paint_solid(WHITE);
	const struct vertex steep[] = {{10, 10, 0}, {30, 10, 900}, {30, 30, 900}, {10, 30, 0}};
	const struct vertex edge_on[] = {{50.5, 5, 0}, {50.5, 40, 0}, {50.5, 40, 70}};
	const struct vertex cover[] = {{0, 20, 1000}, {90, 20, 1000}, {90, 25, 1000}, {0, 25, 1000}};
	show_faces(
		canvas,
		(struct face[]){{steep, 4, &red, &white}, {cover, 4, &blue}, {edge_on, 3, &red, &white}},
		3);
	for (int y = 9; y < 30; y++) {
		bool hidden = y >= 20 && y < 25;
		for (int x = 8; x < 60; x++) {
			bool in_square = x >= 9 && x <= 29, on_side = x == 9 || x == 29 || y == 9 || y == 29;
			uint32_t want = (in_square && on_side) || x == 50 ? WHITE
			                : in_square                       ? red.color
			                                                  : BLACK;
			CHECK_THAT(canvas_pixel(canvas, x, y) == (hidden ? blue.color : want), "at %d,%d", x,
			           y);
		}
	}
}

int main(void) {
	struct canvas canvas;
	canvas_init(&canvas, WIDTH, HEIGHT);
	for (int seed = 0; seed < 30; seed++) {
		check_any_order(&canvas, 20, MAX_VERTICES, 50, seed);
	}
	check_any_order(&canvas, 10000, 3, 4, 99);
	test_the_earlier_polygon_wins_a_tie(&canvas);
	test_boundaries(&canvas);
	test_canvas_finish(&canvas);
	return 0;
}
