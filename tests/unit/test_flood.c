#include <string.h>

#include "canvas.h"
#include "raster/flood.h"

#define RED 0xffff0000

/* Returns the number of turns that it took. */
static int paint_flood(struct canvas *canvas, struct flood *flood, struct paint paint) {
	CHECK(flood);
	int turns = 1;
	while (!flood_advance(flood)) {
		turns++;
	}
	struct pen pen = drawing_pen(&canvas->drawing, 0);
	pen.paint = paint;
	drawing_add_flood(&canvas->drawing, &pen, flood);
	CHECK(!canvas->drawing.fault);
	drawing_paint(&canvas->drawing, &canvas->surface);
	drawing_reset(&canvas->drawing);
	flood_destroy(flood);
	return turns;
}

struct model {
	struct surface surface;
	struct box clip, bounds;
	uint32_t color;
	int tolerance;
	bool diagonal;
};

static void model_flood(struct model *model, int x, int y) {
	if (!box_has_pixel(model->clip, x, y)) {
		return;
	}
	uint32_t *pixel = surface_at(&model->surface, x, y);
	for (int shift = 0; shift < 24; shift += 8) {
		if (abs((uint8_t)(*pixel >> shift) - (uint8_t)(model->color >> shift)) > model->tolerance) {
			return;
		}
	}
	*pixel = RED;
	model->bounds = box_union(model->bounds, (struct box){x, y, x + 1, y + 1});
	for (int i = 0; i < 9; i++) {
		if (model->diagonal || i % 2) {
			model_flood(model, x + i % 3 - 1, y + i / 3 - 1);
		}
	}
}

static void test_noise_against_a_recursive_model(void) {
	struct canvas canvas;
	canvas_init(&canvas, 150, 24);
	struct box screen = canvas.surface.area;
	uint64_t seed = 12;
	for (int i = 0; i < 300; i++) {
		for (int j = 0; j < box_area(screen); j++) {
			int level = random_int(&seed, 0, i % 10) ? 0 : random_int(&seed, 0, 9);
			canvas.surface.pixels[j] = BLACK | level << 8 * (j % 3);
		}
		int x = random_int(&seed, 0, screen.x1 - 1), y = random_int(&seed, 0, screen.y1 - 1);
		struct model model = {
			surface_allocate(screen, BLACK), i % 3 ? screen : (struct box){7, 2, 140, 20},
			.color = canvas_pixel(&canvas, x, y), random_int(&seed, 0, 4), i % 4 < 2};
		surface_copy(&model.surface, &canvas.surface);
		model_flood(&model, x, y);
		struct flood *flood = flood_create(&canvas.budget, &canvas.surface, model.clip, x, y,
		                                   model.tolerance, model.diagonal);
		CHECK(flood && flood_advance(flood) && box_equal(flood_bounds(flood), model.bounds));
		paint_flood(&canvas, flood, paint_solid(RED));
		CHECK_THAT(memcmp(model.surface.pixels, canvas.surface.pixels, box_area(screen) * 4) == 0,
		           "case %d", i);
		free(model.surface.pixels);
	}
	test_canvas_finish(&canvas);
}

/* Black corridors a pixel wide, each cell open to the left or upwards, so that all are joined. */
static void draw_maze(const struct surface *surface) {
	uint64_t seed = 13;
	surface_fill(surface, WHITE);
	for (int y = 0; y < surface->area.y1; y += 2) {
		for (int x = 0; x < surface->area.x1; x += 2) {
			bool left = y == 0 || (x && random_next(&seed) & 1);
			*surface_at(surface, x, y) = BLACK;
			*surface_at(surface, left ? MAX(x - 1, 0) : x, left ? y : y - 1) = BLACK;
		}
	}
}

static void test_a_4k_maze_with_a_paint_that_holds_its_colour(void) {
	struct canvas canvas;
	canvas_init(&canvas, 3840, 2160);
	struct box screen = canvas.surface.area;
	struct surface maze = surface_allocate(screen, BLACK);
	draw_maze(&maze);
	surface_copy(&canvas.surface, &maze);
	struct bitmap *stripes = bitmap_create(&canvas.budget, BITMAP_ARGB, 3, 1);
	const uint32_t colors[] = {BLACK, BLACK, RED};
	memcpy(stripes->pixels, colors, sizeof colors);

	canvas.budget.limit_bytes = box_area(screen) / 8;
	CHECK(!flood_create(&canvas.budget, &canvas.surface, screen, 2000, 1000, 0, false));
	canvas.budget.limit_bytes = box_area(screen) / 4 + 32768;
	struct flood *flood =
		flood_create(&canvas.budget, &canvas.surface, screen, 2000, 1000, 0, false);
	struct paint paint = {PAINT_BITMAP, .texture = {stripes, MATRIX_IDENTITY, .repeat = true}};
	CHECK(paint_flood(&canvas, flood, paint) > 20);
	for (int i = 0; i < box_area(screen); i++) {
		CHECK(canvas.surface.pixels[i] == (maze.pixels[i] == WHITE ? WHITE : colors[i % 3]));
	}
	bitmap_unref(stripes);
	free(maze.pixels);
	test_canvas_finish(&canvas);
}

int main(void) {
	test_noise_against_a_recursive_model();
	test_a_4k_maze_with_a_paint_that_holds_its_colour();
	return 0;
}
