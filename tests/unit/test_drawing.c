/* What holds for every shape: clips, bands, bounds, damage, extreme values and faults. */

#include <string.h>

#include "canvas.h"
#include "protocol/limits.h"

#define GREY 0xff406080

static struct box random_box(uint64_t *seed, struct box screen) {
	struct box box;
	box.x0 = random_int(seed, 0, screen.x1 - 1);
	box.y0 = random_int(seed, 0, screen.y1 - 1);
	box.x1 = random_int(seed, box.x0 + 1, screen.x1);
	box.y1 = random_int(seed, box.y0 + 1, screen.y1);
	return box;
}

/* Inside `box` it equals `whole`, and outside it is untouched. */
static void check_part(const struct surface *part, const struct surface *whole, struct box box,
                       int seed) {
	for (int y = 0; y < whole->area.y1; y++) {
		for (int x = 0; x < whole->area.x1; x++) {
			CHECK_THAT(*surface_at(part, x, y) ==
			               (box_has_pixel(box, x, y) ? *surface_at(whole, x, y) : GREY),
			           "seed %d, at %d,%d", seed, x, y);
		}
	}
}

static void test_clips_and_bands_change_no_pixel(int width, int height, int cases) {
	struct canvas canvas;
	canvas_init(&canvas, width, height);
	struct box screen = canvas.surface.area;
	struct surface whole = surface_allocate(screen, GREY);
	uint64_t seed = 3;
	for (int i = 0; i < cases; i++) {
		add_random_shape(&canvas.drawing, &canvas.budget, screen, i);
		surface_fill(&whole, GREY);
		drawing_paint(&canvas.drawing, &whole);
		check_part(&whole, &whole, canvas.drawing.bounds, i);

		struct box box = random_box(&seed, screen);
		surface_fill(&canvas.surface, GREY);
		for (int y = box.y0, rows = random_int(&seed, 1, 20); y < box.y1; y += rows) {
			struct surface band = surface_window(
				&canvas.surface, (struct box){box.x0, y, box.x1, MIN(y + rows, box.y1)});
			drawing_paint(&canvas.drawing, &band);
		}
		check_part(&canvas.surface, &whole, box, i);

		drawing_reset(&canvas.drawing);
		box = random_box(&seed, screen);
		add_random_shape(&canvas.drawing, &canvas.budget, box, i);
		canvas_show(&canvas, GREY);
		check_part(&canvas.surface, &whole, box, i);
	}
	free(whole.pixels);
	test_canvas_finish(&canvas);
}

/* Checks that the damage holds every pixel that differs, and returns its area. */
static int64_t measure_damage(struct canvas *canvas, struct drawing *before) {
	struct region damage = {0};
	drawing_compare(before, &canvas->drawing, &damage);
	struct surface old = surface_allocate(before->screen, GREY);
	drawing_paint(before, &old);
	drawing_reset(before);
	canvas_show(canvas, GREY);
	for (int i = 0; i < damage.count; i++) {
		CHECK(box_contains(old.area, damage.boxes[i]));
		struct surface window = surface_window(&old, damage.boxes[i]);
		surface_copy(&window, &canvas->surface);
	}
	CHECK(memcmp(old.pixels, canvas->surface.pixels, box_area(old.area) * 4) == 0);
	free(old.pixels);
	return region_area(&damage);
}

enum meter {
	METER_DIAL,
	METER_BOX,
	METER_PILL,
	METER_SOFT,
	METER_WORD,
	METER_COUNT,
};

static void add_meter(struct canvas *canvas, struct drawing *drawing, enum meter meter,
                      struct bitmap *glyph, double level) {
	struct pen pen = drawing_pen(drawing, 0xff202020);
	drawing_add_rect(drawing, &pen, (struct rect){2, 2, 236, 236}, 12, 0, FALLOFF_LINEAR);
	pen.paint = paint_solid(0xc040ff80);
	if (meter == METER_DIAL) {
		path_reset(&canvas->path);
		path_add_arc(&canvas->path, (struct point){120, 120}, 100, -135, 270 * level);
		drawing_add_stroke(drawing, &pen, &canvas->path, &(struct stroke){16, CAP_ROUND});
	} else if (meter == METER_WORD) {
		const struct stamp stamps[] = {
			{glyph, 10, 10}, {glyph, 90, (int)(level * 99)}, {glyph, 200, 200}};
		drawing_add_stamps(drawing, &pen, stamps, ARRAY_LENGTH(stamps));
	} else {
		struct rect bar = {10, 100, meter == METER_BOX ? round(220 * level) : 220 * level, 30};
		drawing_add_rect(drawing, &pen, bar, meter == METER_BOX ? 0 : 8,
		                 meter == METER_SOFT ? 12 : 0, FALLOFF_LINEAR);
	}
}

static void test_a_small_change_damages_little(void) {
	struct canvas canvas;
	canvas_init(&canvas, 240, 240);
	struct bitmap *glyph = bitmap_create(&canvas.budget, BITMAP_MASK, 12, 16);
	for (int y = 0; y < glyph->height; y++) {
		memset(bitmap_row(glyph, y), 200, glyph->width);
	}
	struct drawing before;
	drawing_init(&before, canvas.drawing.rasterizer, canvas.surface.area);
	uint64_t seed = 4;
	for (int i = 0; i < 400; i++) {
		double level = random_real(&seed, 0.1, 0.9),
			   change = i % 7 ? random_real(&seed, -0.02, 0.02) : 0;
		add_meter(&canvas, &before, i % METER_COUNT, glyph, level);
		add_meter(&canvas, &canvas.drawing, i % METER_COUNT, glyph, level + change);
		int64_t area = measure_damage(&canvas, &before);
		CHECK_THAT(area <= (change ? 240 * 240 / 25 : 0), "meter %d: %d pixels", i % METER_COUNT,
		           (int)area);
	}
	bitmap_unref(glyph);
	drawing_finish(&before);
	test_canvas_finish(&canvas);
}

static void test_damage_holds_every_change(void) {
	struct canvas canvas;
	canvas_init(&canvas, 90, 60);
	struct drawing before, *after = &canvas.drawing;
	drawing_init(&before, after->rasterizer, after->screen);
	uint64_t seed = 5;
	for (int i = 0; i < 400; i++) {
		for (int shape = 0; shape < 4; shape++) {
			add_random_shape(&before, &canvas.budget, after->screen, i + random_int(&seed, 0, 3));
			add_random_shape(after, &canvas.budget, after->screen, i + random_int(&seed, 0, 3));
		}
		measure_damage(&canvas, &before);
	}
	for (int i = 0; i < 2000; i++) {
		struct pen pen = drawing_pen(after, WHITE);
		pen.aliased = i % 2;
		struct point points[6];
		for (size_t j = 0; j < ARRAY_LENGTH(points); j++) {
			points[j] = random_point(&seed, after->screen);
		}
		canvas_add_loop(&canvas, points, ARRAY_LENGTH(points));
		drawing_add_fill(&before, &pen, &canvas.path, i / 2 % 2);
		path_reset(&canvas.path);
		points[i % ARRAY_LENGTH(points)] = random_point(&seed, after->screen);
		canvas_add_loop(&canvas, points, ARRAY_LENGTH(points));
		drawing_add_fill(after, &pen, &canvas.path, i / 2 % 2);
		measure_damage(&canvas, &before);
	}
	drawing_finish(&before);
	test_canvas_finish(&canvas);
}

static double extreme(uint64_t *seed) {
	static const double values[] = {
		0, 0, 0, 1, 1, 0.5, 7.25, 1e-300, 1e-9, 0.004, 16000, 999999.5, LIMIT_COORDINATE};
	double value = values[random_int(seed, 0, ARRAY_LENGTH(values) - 1)];
	return random_int(seed, 0, 2) ? value : -value;
}

static struct point extreme_point(uint64_t *seed) {
	double x = extreme(seed);
	return (struct point){x, extreme(seed)};
}

static void add_extreme_shape(struct canvas *canvas, const struct pen *pen, uint64_t *seed) {
	struct drawing *drawing = &canvas->drawing;
	struct point a = extreme_point(seed), b = extreme_point(seed), c = extreme_point(seed);
	const double sizes[] = {fabs(extreme(seed)), fabs(c.x), fabs(c.y)};
	int kind = random_int(seed, 0, 7);
	canvas_add_loop(canvas, (struct point[]){a, a, b, c}, random_int(seed, 1, 4));
	if (kind == 0) {
		drawing_add_rect(drawing, pen, (struct rect){a.x, a.y, b.x, b.y}, sizes[0], sizes[1],
		                 FALLOFF_LINEAR);
	} else if (kind == 1) {
		drawing_add_circle(drawing, pen, a, MAX(sizes[0], sizes[1]), sizes[1], FALLOFF_SQUARED);
	} else if (kind == 2) {
		const struct vertex vertices[] = {{a.x, a.y, c.x}, {b.x, b.y, 1e300}, {c.x, c.y, -1e300}};
		drawing_add_mesh(drawing, pen, &(struct face){vertices, 3, &pen->paint, &pen->paint}, 1,
		                 sizes[0]);
	} else if (kind == 3) {
		path_cubic_to(&canvas->path, b, c, extreme_point(seed));
	} else if (kind == 4) {
		path_arc_to(&canvas->path, b, c.x, c.y > 0, a.y > 0, extreme_point(seed));
	} else if (kind == 5) {
		path_add_arc(&canvas->path, a, sizes[0], b.x, b.y);
	}
	struct stroke stroke = {sizes[0], random_int(seed, 0, 2), kind % 3, sizes + 1, b.x > 0 ? 2 : 0};
	if (kind > 2 && random_int(seed, 0, 1)) {
		drawing_add_fill(drawing, pen, &canvas->path, FILL_NONZERO);
	} else if (kind > 2) {
		drawing_add_stroke(drawing, pen, &canvas->path, &stroke);
	}
}

/* The sanitizers judge the arithmetic. Here, the pixels must stay opaque and within the bounds. */
static void test_degenerate_shapes(void) {
	struct canvas canvas;
	canvas_init(&canvas, 19, 11);
	struct bitmap *picture = bitmap_create(&canvas.budget, BITMAP_ARGB, 3, 1);
	const struct gradient_stop stops[] = {{0, WHITE}, {1e-30, 0x80ff0000}, {1, BLACK}};
	uint64_t seed = 6;
	for (int i = 0; i < 6000; i++) {
		struct pen pen = drawing_pen(&canvas.drawing, WHITE);
		struct point a = extreme_point(&seed), b = extreme_point(&seed), c = extreme_point(&seed);
		pen.paint.type = random_int(&seed, PAINT_SOLID, PAINT_BITMAP);
		if (pen.paint.type == PAINT_BITMAP) {
			pen.paint.texture =
				(struct texture){picture, {a.x, a.y, b.x, b.y, c.x, c.y}, i & 8, i & 16};
		} else if (pen.paint.type != PAINT_SOLID) {
			pen.paint.gradient = (struct gradient){a, b, c, a.x, i % 3, ARRAY_LENGTH(stops), stops};
		}
		pen.aliased = i & 1;
		pen.snap = i & 2;
		pen.y_up = i & 4;
		if (i % 5 == 0) {
			pen.transform = (struct matrix){c.x, b.y, a.y, b.x, a.x, c.y};
		}
		add_extreme_shape(&canvas, &pen, &seed);
		CHECK(canvas.drawing.fault != DRAWING_NO_MEMORY);
		canvas.drawing.fault = DRAWING_OK;
		struct box bounds = canvas.drawing.bounds;
		canvas_show(&canvas, GREY);
		check_part(&canvas.surface, &canvas.surface, bounds, i);
		CHECK(canvas_pixel(&canvas, i % 19, i % 11) >> 24 == 255);
	}
	bitmap_unref(picture);
	test_canvas_finish(&canvas);
}

static void expect_fault(struct canvas *canvas, enum drawing_fault fault) {
	CHECK_THAT(canvas->drawing.fault == fault, "got %d, not %d", canvas->drawing.fault, fault);
	drawing_reset(&canvas->drawing);
	path_reset(&canvas->path);
}

static void test_limits(void) {
	struct canvas canvas;
	canvas_init(&canvas, 20, 20);
	struct drawing *drawing = &canvas.drawing;
	struct pen pen = drawing_pen(drawing, WHITE);
	for (int past = 0; past < 2; past++) {
		struct point far = {LIMIT_COORDINATE + past, 0};
		canvas_add_loop(&canvas, (struct point[]){{0, 0}, far, {0, 9}}, 3);
		drawing_add_fill(drawing, &pen, &canvas.path, FILL_NONZERO);
		expect_fault(&canvas, past ? DRAWING_TOO_FAR : DRAWING_OK);
		drawing_add_circle(drawing, &pen, far, 5, 0, FALLOFF_LINEAR);
		expect_fault(&canvas, past ? DRAWING_TOO_FAR : DRAWING_OK);

		for (int i = 0; i < LIMIT_POINTS + past; i++) {
			(i ? path_line_to : path_move_to)(&canvas.path, (struct point){i % 19, i % 17});
		}
		drawing_add_fill(drawing, &pen, &canvas.path, FILL_EVEN_ODD);
		CHECK(past || drawing->work > LIMIT_POINTS);
		expect_fault(&canvas, past ? DRAWING_TOO_MANY_POINTS : DRAWING_OK);

		canvas_add_loop(&canvas, (struct point[]){{0, 0}, {400, 0}}, 2);
		drawing_add_stroke(drawing, &pen, &canvas.path,
		                   &(struct stroke){1, .dashes = (double[]){past ? 1e-12 : 0.01}, 1});
		expect_fault(&canvas, past ? DRAWING_TOO_MANY_POINTS : DRAWING_OK);
	}
	test_canvas_finish(&canvas);
}

/* A shape is either drawn right or refused, and test_canvas_finish finds any leak. */
static void test_running_out_of_memory(void) {
	int refusals = 0;
	for (int seed = 0; seed < 60; seed++) {
		struct canvas roomy, tight;
		canvas_init(&roomy, 70, 20);
		add_random_shape(&roomy.drawing, &roomy.budget, roomy.surface.area, seed);
		canvas_show(&roomy, GREY);
		canvas_init(&tight, 70, 20);
		for (tight.budget.limit_bytes = 0;; tight.budget.limit_bytes += 97, refusals++) {
			add_random_shape(&tight.drawing, &roomy.budget, tight.surface.area, seed);
			if (!tight.drawing.fault) {
				break;
			}
			CHECK(box_empty(tight.drawing.bounds));
			expect_fault(&tight, DRAWING_NO_MEMORY);
		}
		canvas_show(&tight, GREY);
		check_part(&tight.surface, &roomy.surface, tight.surface.area, seed);
		test_canvas_finish(&tight);
		test_canvas_finish(&roomy);
	}
	CHECK(refusals > 500);
}

int main(void) {
	test_clips_and_bands_change_no_pixel(110, 70, 2000);
	test_clips_and_bands_change_no_pixel(1200, 20, 200);
	test_a_small_change_damages_little();
	test_damage_holds_every_change();
	test_degenerate_shapes();
	test_limits();
	test_running_out_of_memory();
	return 0;
}
