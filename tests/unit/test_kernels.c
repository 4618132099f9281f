/* Every kernel set that this machine runs gives the scalar set's bytes. Prints the sets' names. */

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "canvas.h"
#include "raster/kernels.h"
#include "raster/kernels/set.h"
#include "raster/texture.h"

#define MAX_LENGTH 120
#define MAX_OFFSET 17
#define ROWS 2
#define STRIDE (MAX_LENGTH + MAX_OFFSET + MASK_SLACK_BYTES)
#define MAX_STOPS 20

/* All that a kernel may write, with room around it that it must leave alone. */
struct outputs {
	uint32_t pixels[ROWS * STRIDE];
	uint8_t mask[ROWS * STRIDE];
};

struct inputs {
	uint32_t color, alpha, source[STRIDE];
	uint8_t mask[ROWS * STRIDE];
	struct rounded rounded;
	struct shader *shader;
};

enum kernel {
	FILL,
	FILL_MASK,
	FILL_ROUNDED,
	MASK_ROUNDED,
	SAMPLE,
	SHADE_QUADS,
	BLIT,
	BLIT_MASKED,
	CROSS_FADE,
	COPY,
	KERNEL_COUNT,
};

static struct budget budget;

static uint32_t random_level(uint64_t *seed) {
	int level = random_int(seed, -60, 315);
	return CLAMP(level, 0, 255);
}

static uint32_t random_premultiplied(uint64_t *seed, bool opaque) {
	uint32_t alpha = opaque ? 255 : random_level(seed), pixel = alpha;
	for (int channel = 0; channel < 3; channel++) {
		pixel = pixel << 8 | random_level(seed) * alpha / 255;
	}
	return pixel;
}

static struct gradient random_gradient(struct gradient_stop *stops, uint64_t *seed) {
	struct gradient gradient = {.stops = stops};
	gradient.stop_count = random_int(seed, 2, random_int(seed, 0, 1) ? 4 : MAX_STOPS);
	uint32_t opaque = random_int(seed, 0, 1) ? BLACK : 0;
	for (size_t i = 0; i < gradient.stop_count; i++) {
		stops[i].offset = (i + random_real(seed, 0, 1)) / gradient.stop_count;
		stops[i].color = random_color(seed) | opaque;
	}
	struct box near = {0, -9, MAX_LENGTH, 9};
	gradient.from = random_point(seed, near);
	gradient.to = random_point(seed, near);
	gradient.radii.x = gradient.radii.y = random_real(seed, 5, 90);
	gradient.extend = random_int(seed, EXTEND_PAD, EXTEND_REFLECT);
	gradient.repeats = random_int(seed, 0, 3);
	return gradient;
}

static struct bitmap *random_bitmap(uint64_t *seed, int width, int height) {
	struct bitmap *bitmap = bitmap_create(&budget, BITMAP_ARGB, width, height);
	CHECK(bitmap);
	bitmap->opaque = random_int(seed, 0, 1);
	for (int i = 0; i < width * height; i++) {
		((uint32_t *)bitmap->pixels)[i] = random_premultiplied(seed, bitmap->opaque);
	}
	return bitmap;
}

/* Shifted, scaled or turned, and narrower or wider than a row. The caller frees its bitmap. */
static struct texture random_texture(uint64_t *seed) {
	struct bitmap *bitmap = random_bitmap(seed, random_int(seed, 1, 150), 3);
	struct point at = random_point(seed, (struct box){-20, -2, 20, 2});
	double scale = random_real(seed, 0.4, 3);
	const struct matrix places[] = {matrix_translation(at.x, at.y),
	                                {scale, 0, 0, scale, at.x, at.y},
	                                matrix_rotation(scale * 200, at)};
	int choice = random_int(seed, 0, 4 * ARRAY_LENGTH(places) - 1);
	return (struct texture){bitmap, places[choice / 4], choice & 1, choice & 2};
}

static struct shader *random_shader(uint64_t *seed) {
	struct gradient_stop stops[MAX_STOPS];
	int type = random_int(seed, PAINT_LINEAR, PAINT_BITMAP + 2);
	struct paint paint = {MIN(type, PAINT_BITMAP)};
	if (paint.type == PAINT_BITMAP) {
		paint.texture = random_texture(seed);
	} else {
		paint.gradient = random_gradient(stops, seed);
	}
	struct shader *shader = malloc(shader_max_bytes(&paint));
	CHECK(shader);
	shader_init(shader, &paint, &(struct pen){.opacity = 1, .transform = MATRIX_IDENTITY});
	if (paint.type == PAINT_BITMAP) {
		bitmap_unref(paint.texture.bitmap);
	}
	CHECK(shader->type == paint.type);
	return shader;
}

static void inputs_finish(struct inputs *in) {
	shader_finish(in->shader);
	free(in->shader);
}

static void randomize(struct inputs *in, struct outputs *out, uint64_t *seed) {
	memset(out, 0x55, sizeof *out);
	for (int i = 0; i < ROWS * STRIDE; i++) {
		out->pixels[i] = random_color(seed) | BLACK;
		in->mask[i] = random_level(seed);
	}
	for (int i = 0; i < STRIDE; i++) {
		in->source[i] = random_premultiplied(seed, false);
	}
	in->color = random_color(seed);
	in->alpha = random_level(seed);
	struct rounded *rounded = &in->rounded;
	rounded->left = rounded->right = random_real(seed, 0, 30);
	rounded->top = rounded->bottom = random_real(seed, -9, 9);
	if (random_int(seed, 0, 1)) {
		rounded->right += random_real(seed, 0, 20);
		rounded->bottom += random_real(seed, 0, 20);
	}
	rounded->reach = random_real(seed, 0, 20);
	rounded->gain = random_real(seed, 0.05, 1);
	rounded->squared = random_int(seed, 0, 1);
	in->shader = random_shader(seed);
}

/* Every whole quad of the surface, with the mask's coverage. */
static void run_quads(const struct kernel_set *set, const struct inputs *in,
                      const struct surface *to) {
	struct quads quads;
	quads.count = 0;
	for (int x = 0; x + QUAD_COLUMNS <= box_width(to->area); x += QUAD_COLUMNS) {
		for (int y = 0; y < box_height(to->area); y++) {
			memcpy(&quads.coverages[quads.count], in->mask + y * STRIDE + x, QUAD_COLUMNS);
			quads.places[quads.count++] = y << 16 | x;
		}
	}
	if (quads.count) {
		set->shade_quads(to, in->shader, &quads);
	}
}

static void run(const struct kernel_set *set, enum kernel kernel, const struct inputs *in,
                const struct surface *to, struct outputs *out) {
	int x = to->area.x0;
	struct mask mask = {in->mask + x, STRIDE};
	switch (kernel) {
	case FILL:
		set->fill(to, in->color);
		break;
	case FILL_MASK:
		set->fill_mask(to, in->color, mask);
		break;
	case FILL_ROUNDED:
		set->fill_rounded(to, in->color, &in->rounded);
		break;
	case MASK_ROUNDED:
		set->mask_rounded(out->mask + x, to->area, &in->rounded);
		memset(out->mask + x + box_area(to->area), 0, MASK_SLACK_BYTES);
		break;
	case SAMPLE:
		set->sample(to, in->shader);
		break;
	case SHADE_QUADS:
		run_quads(set, in, to);
		break;
	case BLIT:
	case BLIT_MASKED:
		set->blit(to, &(struct surface){(uint32_t *)in->source + x, 0, to->area}, in->alpha,
		          kernel == BLIT ? (struct mask){0} : mask, false);
		break;
	case CROSS_FADE:
		set->cross_fade(to, to, &(struct surface){(uint32_t *)in->source + x, 0, to->area},
		                in->alpha);
		break;
	default:
		set->blit(to, &(struct surface){(uint32_t *)in->source + x, 0, to->area}, 255,
		          (struct mask){0}, true);
	}
}

static void test_every_length_and_alignment(void) {
	uint64_t seed = 1;
	for (int round = 0; round < 2 * MAX_LENGTH * MAX_OFFSET; round++) {
		int length = round % MAX_LENGTH + 1, offset = round / MAX_LENGTH % MAX_OFFSET;
		struct box area = {offset, 0, offset + length, ROWS};
		struct inputs in;
		struct outputs start;
		randomize(&in, &start, &seed);
		for (int kernel = 0; kernel < KERNEL_COUNT; kernel++) {
			struct outputs want = start, got = start;
			run(&kernels_scalar, kernel, &in, &(struct surface){want.pixels + offset, STRIDE, area},
			    &want);
			run(kernels, kernel, &in, &(struct surface){got.pixels + offset, STRIDE, area}, &got);
			CHECK_THAT(memcmp(want.pixels, got.pixels, sizeof want.pixels) == 0 &&
			               memcmp(want.mask, got.mask, sizeof want.mask) == 0,
			           "%s, kernel %d, paint %d, length %d, offset %d", kernels_name(), kernel,
			           in.shader->type, length, offset);
		}
		inputs_finish(&in);
	}
}

static void test_shrinking(void) {
	enum {
		COLUMNS = 3 * MAX_LANES,
		MAX_TAPS = 7,
		SOURCE_ROWS = 4
	};
	uint64_t seed = 3;
	for (int round = 0; round < 300; round++) {
		int firsts[COLUMNS], taps = random_int(&seed, 1, MAX_TAPS);
		float weights[MAX_TAPS * COLUMNS], sums[2][4 * COLUMNS];
		double step = random_real(&seed, 0.9, round % 2 ? 2.2 : 5);
		for (int i = 0; i < taps * COLUMNS; i++) {
			firsts[i % COLUMNS] = (int)(i % COLUMNS * step);
			weights[i] = random_real(&seed, 0, 1.0 / taps);
		}
		struct column_filter filter = {firsts[COLUMNS - 1] + taps, COLUMNS, taps, firsts, weights};
		uint32_t *source = calloc(filter.source_count, sizeof *source), pixels[2][2][COLUMNS];
		CHECK(source);
		for (int y = 0; y < SOURCE_ROWS; y++) {
			for (int x = 0; x < filter.source_count; x++) {
				source[x] = random_premultiplied(&seed, false);
			}
			for (int set = 0; set < 2; set++) {
				struct open_row rows[] = {
					{sums[set], 0.25f, y == 0, y == SOURCE_ROWS - 1 ? pixels[set][0] : NULL},
					{(float[4 * COLUMNS]){0}, 0.9f, true, pixels[set][1]}};
				(set ? kernels : &kernels_scalar)->shrink_row(&filter, source, rows, 2);
			}
		}
		CHECK_THAT(memcmp(pixels[0], pixels[1], sizeof pixels[0]) == 0, "%s, round %d",
		           kernels_name(), round);
		free(source);
	}
}

/* Every level meets every threshold, in rows of many lengths. */
static void test_narrowing(void) {
	static const struct narrow_format formats[] = {{{31, 1 << 11}, {63, 1 << 5}, {31, 1}},
	                                               {{31, 1}, {31, 1 << 5}, {31, 1 << 10}, 1 << 15},
	                                               {{255, 1 << 8}, {15, 1 << 4}, {3, 1}}};
	uint32_t pixels[256 + 255];
	for (uint32_t i = 0; i < ARRAY_LENGTH(pixels); i++) {
		pixels[i] = BLACK | i % 256 << 16 | (i + 85) % 256 << 8 | (i + 170) % 256;
	}
	for (int round = 0; round < 255 * THRESHOLD_COLUMNS; round++) {
		uint16_t thresholds[THRESHOLD_COLUMNS], want[ARRAY_LENGTH(pixels)] = {0},
												got[ARRAY_LENGTH(pixels)] = {0};
		for (int i = 0; i < THRESHOLD_COLUMNS; i++) {
			thresholds[i] = (round + 31 * i) % 255;
		}
		for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
			kernels_scalar.narrow(want, pixels, 256 + round % 253, &formats[i], thresholds);
			kernels->narrow(got, pixels, 256 + round % 253, &formats[i], thresholds);
			CHECK_THAT(memcmp(want, got, sizeof want) == 0, "%s, round %d", kernels_name(), round);
		}
	}
}

/* Wide enough for several plans of columns, at any scale each way, and mirrored too. */
static void test_upright_bitmaps(void) {
	struct box area = {3, 1, 1140, 12};
	struct surface want = surface_allocate(area, BLACK), got = surface_allocate(area, BLACK);
	uint64_t seed = 4;
	for (int round = 0; round < 200; round++) {
		struct bitmap *bitmap =
			random_bitmap(&seed, random_int(&seed, 1, 1300), random_int(&seed, 1, 9));
		double across = round % 5 ? exp(random_real(&seed, -1, 2)) : 1,
			   down = exp(random_real(&seed, -1, 2));
		struct point at = random_point(&seed, (struct box){-200, -5, 400, 5});
		struct matrix place = {round % 7 ? across : -across, 0,    0,
		                       round % 3 ? down : -down,     at.x, at.y};
		struct texture_shader shader;
		texture_init(&shader.base, &(struct texture){bitmap, place, round & 1, round & 2}, 1);
		CHECK(shader.fits_lanes);
		kernels_scalar.sample(&want, &shader.base);
		kernels->sample(&got, &shader.base);
		CHECK_THAT(memcmp(want.pixels, got.pixels, box_area(area) * 4) == 0, "%s, round %d",
		           kernels_name(), round);
		texture_finish(&shader.base);
		bitmap_unref(bitmap);
	}
	free(want.pixels);
	free(got.pixels);
}

/* A row that ends where the mapping does, as a framebuffer's last row may. */
static void test_nothing_is_read_past_a_row(void) {
	size_t page = sysconf(_SC_PAGESIZE);
	char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
	uint64_t seed = 2;
	for (int length = 1; length <= MAX_LENGTH; length++) {
		struct inputs in;
		struct outputs out;
		randomize(&in, &out, &seed);
		struct surface to = {(uint32_t *)(pages + page) - length, length, {0, 0, length, 1}};
		for (int kernel = 0; kernel < KERNEL_COUNT; kernel++) {
			surface_fill(&to, BLACK);
			run(kernels, kernel, &in, &to, &out);
		}
		inputs_finish(&in);
	}
	munmap(pages, 2 * page);
}

static void test_blending_is_correctly_rounded(void) {
	uint32_t pixels[256];
	struct surface to = {pixels, 256, {0, 0, 256, 1}};
	for (uint32_t alpha = 0; alpha < 256; alpha++) {
		for (uint32_t source = 0; source < 256; source += 5) {
			for (uint32_t below = 0; below < 256; below++) {
				pixels[below] = BLACK | below * 0x010101;
			}
			kernels->fill(&to, alpha << 24 | source * 0x010101);
			for (uint32_t below = 0; below < 256; below++) {
				uint32_t level = (2 * (source * alpha + below * (255 - alpha)) + 255) / 510;
				CHECK_THAT(pixels[below] == (BLACK | level * 0x010101), "%s: %u over %u at %u",
				           kernels_name(), source, below, alpha);
			}
		}
	}
}

static void test_whole_drawings(const char *name, int width, int height, int count) {
	struct canvas canvas;
	canvas_init(&canvas, width, height);
	struct surface want = surface_allocate(canvas.surface.area, BLACK);
	for (uint64_t seed = 0; seed < (uint64_t)count; seed++) {
		add_random_shape(&canvas.drawing, &canvas.budget, want.area, seed);
		CHECK(kernels_select("scalar"));
		drawing_paint(&canvas.drawing, &want);
		CHECK(kernels_select(name));
		drawing_paint(&canvas.drawing, &canvas.surface);
		CHECK_THAT(memcmp(want.pixels, canvas.surface.pixels, box_area(want.area) * 4) == 0,
		           "%s, seed %d", name, (int)seed);
		drawing_reset(&canvas.drawing);
	}
	free(want.pixels);
	test_canvas_finish(&canvas);
}

int main(void) {
	budget_init(&budget, 1 << 20);
	CHECK(!kernels_select("mmx"));
	CHECK(kernels_select("scalar"));
	test_blending_is_correctly_rounded();
	const char *const names[] = {"sse2", "avx2", "avx512", "neon"};
	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		if (kernels_select(names[i])) {
			CHECK(strcmp(kernels_name(), names[i]) == 0);
			test_blending_is_correctly_rounded();
			test_every_length_and_alignment();
			test_nothing_is_read_past_a_row();
			test_shrinking();
			test_narrowing();
			test_upright_bitmaps();
			test_whole_drawings(names[i], 101, 47, 600);
			test_whole_drawings(names[i], 1100, 19, 100);
			puts(names[i]);
		}
	}
	return 0;
}
