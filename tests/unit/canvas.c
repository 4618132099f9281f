#include "canvas.h"

#include "raster/kernels.h"

#define MAX_POINTS 9

struct surface surface_allocate(struct box area, uint32_t pixel) {
	CHECK(!box_empty(area));
	struct surface surface = {malloc(box_area(area) * sizeof pixel), box_width(area), area};
	CHECK(surface.pixels);
	surface_fill(&surface, pixel);
	return surface;
}

void canvas_init(struct canvas *canvas, int width, int height) {
	CHECK(kernels_select(NULL));
	budget_init(&canvas->budget, 256 << 20);
	canvas->surface = surface_allocate((struct box){0, 0, width, height}, BLACK);
	struct rasterizer *rasterizer = rasterizer_create(&canvas->budget);
	CHECK(rasterizer);
	drawing_init(&canvas->drawing, rasterizer, canvas->surface.area);
	path_init(&canvas->path, &canvas->budget);
}

void test_canvas_finish(struct canvas *canvas) {
	path_finish(&canvas->path);
	drawing_finish(&canvas->drawing);
	rasterizer_destroy(canvas->drawing.rasterizer);
	free(canvas->surface.pixels);
	CHECK(canvas->budget.used_bytes == 0);
}

void canvas_show(struct canvas *canvas, uint32_t background) {
	CHECK_THAT(canvas->drawing.fault == DRAWING_OK, "fault %d", canvas->drawing.fault);
	surface_fill(&canvas->surface, background);
	drawing_paint(&canvas->drawing, &canvas->surface);
	drawing_reset(&canvas->drawing);
	path_reset(&canvas->path);
}

void canvas_add_loop(struct canvas *canvas, const struct point *points, size_t count) {
	for (size_t i = 0; i < count; i++) {
		(i ? path_line_to : path_move_to)(&canvas->path, points[i]);
	}
	path_close(&canvas->path);
}

static bool one_in(uint64_t *seed, int chances) {
	return random_int(seed, 1, chances) == 1;
}

struct point random_point(uint64_t *seed, struct box screen) {
	double margin = one_in(seed, 16) ? 3000 : 12;
	struct point point;
	point.x = random_real(seed, screen.x0 - margin, screen.x1 + margin);
	point.y = random_real(seed, screen.y0 - margin, screen.y1 + margin);
	return one_in(seed, 3) ? (struct point){round(point.x * 2) / 2, round(point.y * 2) / 2} : point;
}

uint32_t random_color(uint64_t *seed) {
	uint32_t color = (uint32_t)random_next(seed);
	return one_in(seed, 2) ? color | BLACK : color;
}

/* A random shape's parts, which must live until it is added. */
struct sketch {
	uint64_t *seed;
	struct drawing *drawing;
	struct budget *budget;
	struct gradient_stop stops[6];
	struct bitmap *picture;
	struct pen pen;
};

static struct point any_point(struct sketch *sketch) {
	return random_point(sketch->seed, sketch->drawing->screen);
}

static double any_real(struct sketch *sketch, double high) {
	return random_real(sketch->seed, 0, high);
}

/* NULL when the budget is spent. */
static struct bitmap *random_bitmap(struct sketch *sketch, enum bitmap_format format) {
	int width = random_int(sketch->seed, 1, 20), height = random_int(sketch->seed, 1, 20);
	struct bitmap *bitmap = bitmap_create(sketch->budget, format, width, height);
	if (!bitmap) {
		return NULL;
	}
	bitmap->opaque = format == BITMAP_ARGB && one_in(sketch->seed, 2);
	for (int i = 0; i < width * height; i++) {
		uint32_t alpha = bitmap->opaque ? 255 : random_int(sketch->seed, 0, 255), pixel = alpha;
		if (format == BITMAP_MASK) {
			((uint8_t *)bitmap_row(bitmap, i / width))[i % width] = alpha;
			continue;
		}
		for (int channel = 0; channel < 3; channel++) {
			pixel = pixel << 8 | random_int(sketch->seed, 0, alpha);
		}
		((uint32_t *)bitmap->pixels)[i] = pixel;
	}
	return bitmap;
}

static struct matrix random_transform(struct sketch *sketch) {
	struct point point = any_point(sketch);
	switch (random_int(sketch->seed, 0, 7)) {
	case 0:
		return matrix_rotation(any_real(sketch, 360), point);
	case 1:
		return (struct matrix){1.5, any_real(sketch, 0.5), -0.2, 0.7, point.x / 4, 0};
	case 2:
		return (struct matrix){1, 0, 0, -1, 0, sketch->drawing->screen.y1};
	default:
		return MATRIX_IDENTITY;
	}
}

static struct paint random_paint(struct sketch *sketch) {
	struct paint paint = {.type = random_int(sketch->seed, PAINT_LINEAR, PAINT_BITMAP)};
	if (one_in(sketch->seed, 2) || (paint.type == PAINT_BITMAP && !sketch->picture)) {
		return paint_solid(random_color(sketch->seed));
	}
	if (paint.type == PAINT_BITMAP) {
		paint.texture = (struct texture){sketch->picture, random_transform(sketch)};
		paint.texture.repeat = one_in(sketch->seed, 2);
		paint.texture.nearest = one_in(sketch->seed, 2);
		return paint;
	}
	paint.gradient = (struct gradient){any_point(sketch), .stops = sketch->stops};
	paint.gradient.to = any_point(sketch);
	if (one_in(sketch->seed, 2)) {
		paint.gradient.to.x = paint.gradient.from.x + 1500 * random_int(sketch->seed, -1, 1);
		paint.gradient.to.y = paint.gradient.from.y + 1100 * random_int(sketch->seed, -1, 1);
	}
	paint.gradient.radii.x = any_real(sketch, 60);
	paint.gradient.radii.y = any_real(sketch, 60);
	paint.gradient.degrees = any_real(sketch, 360);
	paint.gradient.extend = random_int(sketch->seed, EXTEND_PAD, EXTEND_REFLECT);
	paint.gradient.stop_count = random_int(sketch->seed, 2, ARRAY_LENGTH(sketch->stops));
	return paint;
}

static void add_random_path(struct sketch *sketch, bool stroked) {
	struct path path;
	path_init(&path, sketch->budget);
	path_move_to(&path, any_point(sketch));
	for (int i = random_int(sketch->seed, 1, MAX_POINTS); i > 0; i--) {
		struct point a = any_point(sketch), b = any_point(sketch), c = any_point(sketch);
		int kind = random_int(sketch->seed, 0, 9);
		if (kind == 0) {
			path_cubic_to(&path, a, b, c);
		} else if (kind == 1) {
			path_arc_to(&path, a, b.x, b.y > c.x, b.y > c.y, c);
		} else if (kind == 2) {
			path_close(&path);
		} else {
			path_line_to(&path, a);
		}
	}
	const double dashes[] = {9, 4, 0};
	struct stroke stroke = {any_real(sketch, 9), .dashes = dashes};
	stroke.cap = random_int(sketch->seed, CAP_BUTT, CAP_SQUARE);
	stroke.join = random_int(sketch->seed, JOIN_MITER, JOIN_BEVEL);
	stroke.dash_count = one_in(sketch->seed, 3) ? random_int(sketch->seed, 1, 3) : 0;
	if (stroked) {
		drawing_add_stroke(sketch->drawing, &sketch->pen, &path, &stroke);
	} else {
		drawing_add_fill(sketch->drawing, &sketch->pen, &path, random_int(sketch->seed, 0, 1));
	}
	path_finish(&path);
}

static void add_random_mesh(struct sketch *sketch) {
	struct vertex vertices[4][MAX_POINTS];
	struct paint paints[4][2];
	struct face faces[4];
	for (size_t i = 0; i < ARRAY_LENGTH(faces); i++) {
		paints[i][0] = random_paint(sketch);
		paints[i][1] = random_paint(sketch);
		faces[i] = (struct face){vertices[i], random_int(sketch->seed, 1, MAX_POINTS)};
		faces[i].fill = one_in(sketch->seed, 4) ? NULL : &paints[i][0];
		faces[i].boundary = one_in(sketch->seed, 2) ? NULL : &paints[i][1];
		for (size_t j = 0; j < faces[i].vertex_count; j++) {
			struct point at = any_point(sketch);
			vertices[i][j] = (struct vertex){at.x, at.y, any_real(sketch, 100)};
		}
	}
	drawing_add_mesh(sketch->drawing, &sketch->pen, faces, ARRAY_LENGTH(faces),
	                 any_real(sketch, 5));
}

static void add_random_stamps(struct sketch *sketch) {
	struct stamp stamps[3];
	struct bitmap *mask = random_bitmap(sketch, BITMAP_MASK);
	for (size_t i = 0; i < ARRAY_LENGTH(stamps); i++) {
		struct point at = any_point(sketch);
		stamps[i] = (struct stamp){mask, (int)at.x, (int)at.y};
	}
	drawing_add_stamps(sketch->drawing, &sketch->pen, stamps, mask ? ARRAY_LENGTH(stamps) : 0);
	bitmap_unref(mask);
}

static void choose_pen(struct sketch *sketch) {
	struct pen *pen = &sketch->pen;
	*pen = drawing_pen(sketch->drawing, 0);
	pen->paint = random_paint(sketch);
	pen->opacity = one_in(sketch->seed, 4) ? any_real(sketch, 1) : 1;
	pen->transform = random_transform(sketch);
	pen->y_up = pen->transform.d == -1;
	pen->aliased = one_in(sketch->seed, 3);
	pen->snap = one_in(sketch->seed, 8);
}

void add_random_shape(struct drawing *drawing, struct budget *budget, struct box clip,
                      uint64_t seed) {
	struct sketch sketch = {&seed, drawing, budget};
	uint32_t opaque = one_in(&seed, 2) ? BLACK : 0;
	for (size_t i = 0; i < ARRAY_LENGTH(sketch.stops); i++) {
		sketch.stops[i].offset = (i ? sketch.stops[i - 1].offset : -0.1) + any_real(&sketch, 0.4);
		sketch.stops[i].color = random_color(&seed) | opaque;
	}
	sketch.picture = random_bitmap(&sketch, BITMAP_ARGB);
	choose_pen(&sketch);
	sketch.pen.clip = clip;
	struct point at = any_point(&sketch), far = any_point(&sketch);
	double radius = one_in(&seed, 4) ? 0 : any_real(&sketch, 50);
	double feather = one_in(&seed, 2) ? 0 : any_real(&sketch, 30);
	enum falloff falloff = random_int(&seed, FALLOFF_LINEAR, FALLOFF_SQUARED);
	int kind = random_int(&seed, 0, 20);
	if (kind == 0) {
		drawing_add_cover(drawing, &sketch.pen);
	} else if (kind < 5) {
		drawing_add_rect(drawing, &sketch.pen,
		                 (struct rect){at.x, at.y, far.x - at.x, far.y - at.y}, radius, feather,
		                 falloff);
	} else if (kind < 9) {
		drawing_add_circle(drawing, &sketch.pen, at, radius + feather, feather, falloff);
	} else if (kind < 17) {
		add_random_path(&sketch, kind % 2);
	} else if (kind < 19) {
		add_random_mesh(&sketch);
	} else {
		add_random_stamps(&sketch);
	}
	bitmap_unref(sketch.picture);
}
