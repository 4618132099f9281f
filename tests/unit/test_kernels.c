/* Every kernel set that this machine runs gives the scalar set's bytes. Prints the sets' names. */

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "canvas.h"
#include "raster/kernels.h"
#include "raster/kernels/set.h"

#define MAX_LENGTH 75
#define MAX_OFFSET 9
#define ROWS 2
#define STRIDE (MAX_LENGTH + MAX_OFFSET + 8)

/* All that a kernel may write, with room around it that it must leave alone. */
struct outputs {
	uint32_t pixels[ROWS * STRIDE], cells[ROWS * STRIDE], sums[ROWS];
	uint8_t mask[STRIDE];
};

struct inputs {
	uint32_t color, alpha, source[STRIDE];
	uint8_t mask[ROWS * STRIDE];
	bool even_odd;
	struct rounded rounded;
	struct gradient_row gradient;
	struct ramp_segment ramp[6];
};

enum kernel {
	FILL,
	FILL_MASK,
	FILL_CELLS,
	FILL_ROUNDED,
	MASK_CELLS,
	MASK_ROUNDED,
	GRADIENT,
	COPY,
	COMPOSITE,
	COMPOSITE_MASKED,
	KERNEL_COUNT,
};

static uint32_t random_level(uint64_t *seed) {
	int level = random_int(seed, -60, 315);
	return CLAMP(level, 0, 255);
}

static void randomize_gradient(struct inputs *in, uint64_t *seed) {
	const float starts[] = {-0x1p127f, 0, 0.3f, 0.31f, 1, INFINITY};
	for (size_t i = 0; i < ARRAY_LENGTH(starts); i++) {
		struct ramp_segment *segment = &in->ramp[i];
		*segment =
			(struct ramp_segment){starts[i], i && i < 4 ? 32767 / (starts[i + 1] - starts[i]) : 0};
		for (int channel = 0; channel < 4; channel++) {
			int first = random_level(seed) * 64, last = random_level(seed) * 64;
			segment->base[channel] = first + 32;
			segment->delta[channel] = (last - first) * 2;
		}
	}
	struct gradient_row *row = &in->gradient;
	*row = (struct gradient_row){random_int(seed, PAINT_LINEAR, PAINT_CONIC), .ramp = in->ramp};
	row->extend = random_int(seed, EXTEND_PAD, EXTEND_REFLECT);
	row->u0 = random_real(seed, -1, 1);
	row->v0 = random_real(seed, -1, 1);
	row->du = random_real(seed, -0.1, 0.1);
	row->dv = row->type == PAINT_CONIC ? random_real(seed, -0.1, 0.1) : 0;
}

static void randomize(struct inputs *in, struct outputs *out, uint64_t *seed) {
	memset(out, 0x55, sizeof *out);
	for (int i = 0; i < ROWS * STRIDE; i++) {
		out->pixels[i] = random_color(seed) | BLACK;
		out->cells[i] = random_int(seed, -CELL_FULL, CELL_FULL);
		in->mask[i] = random_level(seed);
	}
	for (int i = 0; i < STRIDE; i++) {
		uint32_t alpha = in->source[i] = random_level(seed);
		for (int channel = 0; channel < 3; channel++) {
			in->source[i] = in->source[i] << 8 | random_level(seed) * alpha / 255;
		}
	}
	out->sums[0] = 0;
	out->sums[1] = random_int(seed, -CELL_FULL, CELL_FULL);
	in->color = random_color(seed);
	in->alpha = random_level(seed);
	in->even_odd = random_int(seed, 0, 1);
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
	randomize_gradient(in, seed);
}

static void run(const struct kernel_set *set, enum kernel kernel, const struct inputs *in,
                const struct surface *to, struct outputs *out) {
	int x = to->area.x0, length = box_width(to->area);
	struct cell_rows rows = {out->cells + x, STRIDE, out->sums, in->even_odd};
	switch (kernel) {
	case FILL:
		set->fill(to, in->color);
		break;
	case FILL_MASK:
		set->fill_mask(to, in->color, in->mask + x, STRIDE);
		break;
	case FILL_CELLS:
		set->fill_cells(to, in->color, &rows);
		break;
	case FILL_ROUNDED:
		set->fill_rounded(to, in->color, &in->rounded);
		break;
	case MASK_CELLS:
		set->mask_cells(out->mask + x, length, &rows);
		break;
	case MASK_ROUNDED:
		set->mask_rounded(out->mask + x, length, x, 0, &in->rounded);
		break;
	case GRADIENT:
		set->gradient(to->pixels, length, x, &in->gradient);
		break;
	case COPY:
		set->copy(to->pixels, length, in->source + x);
		break;
	default:
		set->composite(to->pixels, length, in->source + x,
		               kernel == COMPOSITE ? NULL : in->mask + x, in->alpha);
	}
}

static void test_every_length_and_alignment(void) {
	uint64_t seed = 1;
	for (int round = 0; round < 6 * MAX_LENGTH * MAX_OFFSET; round++) {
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
			CHECK_THAT(
				memcmp((char *)&want, (char *)&got, offsetof(struct outputs, mask) + STRIDE) == 0,
				"%s, kernel %d, length %d, offset %d", kernels_name(), kernel, length, offset);
		}
	}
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

static void test_whole_drawings(const char *name) {
	struct canvas canvas;
	canvas_init(&canvas, 101, 47);
	struct surface want = surface_allocate(canvas.surface.area, BLACK);
	for (uint64_t seed = 0; seed < 600; seed++) {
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
	canvas_finish(&canvas);
}

int main(void) {
	CHECK(!kernels_select("mmx"));
	CHECK(kernels_select("scalar"));
	test_blending_is_correctly_rounded();
	const char *const names[] = {"sse2", "avx2", "neon"};
	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		if (kernels_select(names[i])) {
			CHECK(strcmp(kernels_name(), names[i]) == 0);
			test_blending_is_correctly_rounded();
			test_every_length_and_alignment();
			test_nothing_is_read_past_a_row();
			test_whole_drawings(names[i]);
			puts(names[i]);
		}
	}
	return 0;
}
