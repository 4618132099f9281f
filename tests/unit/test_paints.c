/* Gradients, feathers and bitmaps against a floating-point model. Prints the worst error. */

#include "canvas.h"

#define WIDTH 90
#define HEIGHT 50
#define TOLERANCE 2

/* Premultiplied: blue, green and red from 0 to 255, then alpha from 0 to 1. */
struct shade {
	double channels[4];
};

struct example {
	struct pen pen;
	struct gradient_stop stops[GRADIENT_MAX_STOPS];
	struct rect rect; /* A circle's too. */
	double radius, feather;
	enum falloff falloff;
	uint32_t background;
};

static struct shade shade_of(uint32_t color) {
	double alpha = (color >> 24) / 255.0;
	return (struct shade){
		{(color & 255) * alpha, (color >> 8 & 255) * alpha, (color >> 16 & 255) * alpha, alpha}};
}

static struct shade model_stops(const struct gradient *gradient, double t) {
	if (gradient->extend == EXTEND_REPEAT) {
		t -= floor(t);
	} else if (gradient->extend == EXTEND_REFLECT) {
		t = fabs(remainder(t, 2));
	}
	t = CLAMP(t, -1e-12, 1);
	const struct gradient_stop *stop = gradient->stops, *last = stop + gradient->stop_count - 1;
	while (stop < last && stop[1].offset <= t) {
		stop++;
	}
	struct shade shade = shade_of(stop->color);
	for (int i = 0; i < 4 && stop < last && t > stop->offset; i++) {
		double weight = (t - stop->offset) / (stop[1].offset - stop->offset);
		shade.channels[i] += (shade_of(stop[1].color).channels[i] - shade.channels[i]) * weight;
	}
	return shade;
}

static double model_position(const struct pen *pen, struct point at) {
	const struct gradient *gradient = &pen->paint.gradient;
	double x = at.x - gradient->from.x, y = at.y - gradient->from.y;
	double dx = gradient->to.x - gradient->from.x, dy = gradient->to.y - gradient->from.y;
	if (pen->paint.type == PAINT_LINEAR) {
		return (x * dx + y * dy) / (dx * dx + dy * dy);
	}
	if (pen->paint.type == PAINT_RADIAL) {
		return hypot(x / gradient->radii.x, y / gradient->radii.y);
	}
	double turns = atan2(x, pen->y_up ? y : -y) / (2 * M_PI) - gradient->degrees / 360;
	return turns - floor(turns);
}

static double model_coverage(const struct example *example, struct point at) {
	struct rect rect = example->rect;
	double r = example->radius;
	double inward_x = MIN(at.x - rect.x, rect.x + rect.w - at.x);
	double inward_y = MIN(at.y - rect.y, rect.y + rect.h - at.y);
	double depth = inward_x < r && inward_y < r ? r - hypot(r - inward_x, r - inward_y)
	                                            : MIN(inward_x, inward_y);
	double a = example->feather ? CLAMP(depth / example->feather, 0, 1) : 1;
	return example->falloff == FALLOFF_SQUARED ? a * a : a;
}

static double pixel_error(const struct example *example, struct point at, double nudge,
                          uint32_t pixel) {
	const struct pen *pen = &example->pen;
	struct shade shade = pen->paint.type == PAINT_SOLID
	                         ? shade_of(pen->paint.color)
	                         : model_stops(&pen->paint.gradient, model_position(pen, at) + nudge);
	double weight = model_coverage(example, at) * pen->opacity, error = 0;
	for (int i = 0; i < 3; i++) {
		double below = example->background >> 8 * i & 255;
		double want = shade.channels[i] * weight + below * (1 - shade.channels[3] * weight);
		error = MAX(error, fabs((pixel >> 8 * i & 255) - want));
	}
	return error;
}

static double worst_error(struct canvas *canvas, const struct example *example) {
	struct matrix inverse;
	CHECK(matrix_invert(example->pen.transform, &inverse));
	double worst = 0;
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		int x = i % WIDTH, y = i / WIDTH;
		struct point at = matrix_apply(inverse, (struct point){x + 0.5, y + 0.5});
		uint32_t pixel = canvas_pixel(canvas, x, y);
		double error = pixel_error(example, at, 0, pixel);
		/* A centre that is all but on a jump in colour may fall on either side of it. */
		for (int side = -1; side <= 1 && error > TOLERANCE; side += 2) {
			double wrapped = example->pen.paint.type == PAINT_CONIC
			                     ? pixel_error(example, at, side * (1 - 1e-5), pixel)
			                     : error;
			error = MIN(MIN(error, wrapped), pixel_error(example, at, side * 1e-5, pixel));
		}
		worst = MAX(worst, error);
	}
	return worst;
}

static void choose_gradient(struct example *example, uint64_t *seed, struct box screen) {
	struct gradient *gradient = &example->pen.paint.gradient;
	*gradient = (struct gradient){.stops = example->stops};
	gradient->from.x = random_real(seed, -30, WIDTH + 30);
	gradient->from.y = random_real(seed, -30, HEIGHT + 30);
	gradient->to = random_point(seed, screen);
	const struct point steps[] = {{0, 60}, {-70, 0}, {40, 40}, {900, -700}, {-300, 1500}};
	size_t pick = random_int(seed, 0, 2 * ARRAY_LENGTH(steps));
	if (pick < ARRAY_LENGTH(steps)) {
		gradient->to =
			(struct point){gradient->from.x + steps[pick].x, gradient->from.y + steps[pick].y};
	}
	uint32_t opaque = random_int(seed, 0, 1) ? BLACK : 0;
	gradient->radii.x = random_real(seed, 5, 90);
	gradient->radii.y = random_int(seed, 0, 1) ? gradient->radii.x : random_real(seed, 5, 90);
	gradient->degrees = random_real(seed, -400, 400);
	gradient->extend = random_int(seed, EXTEND_PAD, EXTEND_REFLECT);
	gradient->stop_count = random_int(seed, 2, random_int(seed, 0, 5) ? 5 : GRADIENT_MAX_STOPS);
	double offset = random_int(seed, 0, 1) ? 0 : random_real(seed, -0.3, 0.3);
	for (size_t i = 0; i < gradient->stop_count; i++) {
		example->stops[i] = (struct gradient_stop){offset, random_color(seed) | opaque};
		offset += random_int(seed, 0, 5) ? random_real(seed, 0.3, 2.2) / gradient->stop_count : 0;
	}
}

static void choose_pen(struct example *example, uint64_t *seed, const struct drawing *drawing) {
	struct pen *pen = &example->pen;
	*pen = drawing_pen(drawing, random_color(seed));
	pen->paint.type = random_int(seed, PAINT_SOLID, PAINT_CONIC);
	if (pen->paint.type != PAINT_SOLID) {
		choose_gradient(example, seed, drawing->screen);
	}
	pen->opacity = random_int(seed, 0, 1) ? 1 : random_real(seed, 0, 1);
	const struct matrix transforms[] = {MATRIX_IDENTITY,
	                                    MATRIX_IDENTITY,
	                                    {1, 0, 0, -1, 0, HEIGHT},
	                                    {1.2, 1.6, -1.6, 1.2, 40, -30},
	                                    {1.5, 0.2, -0.3, 0.6, 0, 5}};
	pen->transform = transforms[random_int(seed, 0, ARRAY_LENGTH(transforms) - 1)];
	pen->y_up = pen->transform.d == -1;
}

static void test_gradients_and_feathers(struct canvas *canvas) {
	uint64_t seed = 10;
	double worst = 0;
	for (int i = 0; i < 3000; i++) {
		struct example example = {.background = random_color(&seed) | BLACK, .falloff = i / 3 % 2};
		choose_pen(&example, &seed, &canvas->drawing);
		struct point at = random_point(&seed, canvas->surface.area);
		double r = example.radius = random_real(&seed, 0.5, 70);
		example.rect = (struct rect){at.x - r, at.y - r, 2 * r, 2 * r};
		example.feather = i % 3 ? random_real(&seed, 0.1, 1) * r : 0;
		if (i % 3 == 0) {
			drawing_add_cover(&canvas->drawing, &example.pen);
		} else if (i % 3 == 1) {
			drawing_add_circle(&canvas->drawing, &example.pen, at, r, example.feather,
			                   example.falloff);
		} else {
			example.rect.w += random_real(&seed, 0, 40);
			example.radius *= random_int(&seed, 0, 4) / 4.0;
			drawing_add_rect(&canvas->drawing, &example.pen, example.rect, example.radius,
			                 example.feather, example.falloff);
		}
		canvas_show(canvas, example.background);
		double error = worst_error(canvas, &example);
		CHECK_THAT(error <= TOLERANCE, "case %d is off by %g", i, error);
		worst = MAX(worst, error);
	}
	printf("worst error: %.2f of 255\n", worst);
}

static void test_a_gradient_of_no_size_shows_its_last_stop(struct canvas *canvas) {
	const struct gradient_stop stops[] = {{0, WHITE}, {1, 0xff123456}};
	for (enum paint_type type = PAINT_LINEAR; type <= PAINT_RADIAL; type++) {
		struct pen pen = drawing_pen(&canvas->drawing, 0);
		pen.paint = (struct paint){type, .gradient = {.stop_count = 2, .stops = stops}};
		drawing_add_cover(&canvas->drawing, &pen);
		canvas_show(canvas, BLACK);
		CHECK(canvas_pixel(canvas, 0, 0) == 0xff123456 &&
		      canvas_pixel(canvas, 30, 9) == 0xff123456);
	}
}

static double texel(const struct texture *texture, double u, double v) {
	int size[] = {texture->bitmap->width, texture->bitmap->height},
		at[] = {(int)floor(u), (int)floor(v)};
	for (int i = 0; i < 2; i++) {
		at[i] =
			texture->repeat ? (at[i] % size[i] + size[i]) % size[i] : CLAMP(at[i], 0, size[i] - 1);
	}
	return ((const uint32_t *)bitmap_row(texture->bitmap, at[1]))[at[0]] & 255;
}

static double model_texture(const struct texture *texture, struct point at) {
	if (texture->nearest) {
		return texel(texture, at.x, at.y);
	}
	double u = at.x - 0.5, v = at.y - 0.5, right = u - floor(u), down = v - floor(v);
	return (texel(texture, u, v) * (1 - right) + texel(texture, u + 1, v) * right) * (1 - down) +
	       (texel(texture, u, v + 1) * (1 - right) + texel(texture, u + 1, v + 1) * right) * down;
}

static void test_bitmaps(struct canvas *canvas) {
	uint64_t seed = 11;
	struct bitmap *bitmap = bitmap_create(&canvas->budget, BITMAP_ARGB, 7, 5);
	for (int i = 0; i < 7 * 5; i++) {
		((uint32_t *)bitmap->pixels)[i] = BLACK | random_int(&seed, 0, 255) * 0x010101;
	}
	const struct matrix places[] = {matrix_translation(-100, 23), matrix_translation(31.25, 9.75),
	                                matrix_scaling(4, 8),
	                                matrix_rotation(30, (struct point){20.1, 30})};
	for (int i = 0; i < 32; i++) {
		struct pen pen = drawing_pen(&canvas->drawing, 0);
		struct texture texture = {bitmap, places[i / 8], i & 1, i & 2};
		bitmap->opaque = i & 4;
		pen.paint = (struct paint){PAINT_BITMAP, .texture = texture};
		drawing_add_cover(&canvas->drawing, &pen);
		canvas_show(canvas, WHITE);
		struct matrix inverse;
		CHECK(matrix_invert(texture.to_screen, &inverse));
		for (int j = 0; j < WIDTH * HEIGHT; j++) {
			int x = j % WIDTH, y = j / WIDTH;
			double want =
				model_texture(&texture, matrix_apply(inverse, (struct point){x + 0.5, y + 0.5}));
			uint32_t pixel = canvas_pixel(canvas, x, y);
			CHECK(pixel == (BLACK | (pixel & 255) * 0x010101));
			CHECK_THAT(fabs((pixel & 255) - want) <= (texture.nearest || i < 8 ? 0 : TOLERANCE),
			           "case %d at %d,%d", i, x, y);
		}
	}
	bitmap_unref(bitmap);
}

int main(void) {
	struct canvas canvas;
	canvas_init(&canvas, WIDTH, HEIGHT);
	test_gradients_and_feathers(&canvas);
	test_a_gradient_of_no_size_shows_its_last_stop(&canvas);
	test_bitmaps(&canvas);
	test_canvas_finish(&canvas);
	return 0;
}
