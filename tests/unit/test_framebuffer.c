/* Conversion against a model that takes one pixel at a time, between guard pages. */

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "output/framebuffer.h"

#define UNTOUCHED 0x5a

static const struct pixel_format driver_formats[] = {
	{COLOR_RGB, 16, {0, 5}, {5, 5}, {10, 5}},
	{COLOR_RGB, 16, {8, 4}, {4, 4}, {0, 4}},
	{COLOR_RGB, 24, {12, 6}, {6, 6}, {0, 6}},
	{COLOR_RGB, 32, {24, 8}, {16, 8}, {8, 8}},
	{COLOR_RGB, 32, {20, 10}, {10, 10}, {0, 10}},
	{COLOR_MONO, 1, .one_is_black = true},
	{COLOR_MONO, 1, .msb_first = true, .one_is_black = true},
};

static const char *const names[] = {"xrgb8888", "xbgr8888", "rgb888", "bgr888", "rgb565",
                                    "bgr565",   "rgb332",   "gray8",  "mono",   "mono-msb"};

struct fenced {
	uint8_t *map, *bytes;
	size_t map_bytes;
};

/* Flush against a page that can't be touched, at one end or the other. */
static struct fenced fence(size_t bytes, bool at_end) {
	size_t page = getpagesize(), room = (bytes + page - 1) / page * page;
	uint8_t *map = mmap(NULL, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK(map != MAP_FAILED && mprotect(map + page, room, PROT_READ | PROT_WRITE) == 0);
	return (struct fenced){map, map + page + (at_end ? room - bytes : 0), room + 2 * page};
}

static int bayer(int x, int y) {
	int rank = 0;
	for (int bit = 0; bit < 3; bit++) {
		rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
	}
	return rank;
}

static uint32_t level_of(int value, int bits, double threshold) {
	return (uint32_t)floor(value * ((1 << bits) - 1) / 255.0 + threshold);
}

static uint32_t model(const struct pixel_format *format, const struct conversion *conversion,
                      uint32_t pixel, int x, int y) {
	double threshold = conversion->dither ? (bayer(x, y) * 4 + 2.5) / 255 : 0.5;
	int rgb[3];
	for (int i = 0; i < 3; i++) {
		rgb[i] = (int)lround((pixel >> (16 - 8 * i) & 0xff) * conversion->level / 255.0);
	}
	int luma = (int)lround((rgb[0] * 77 + rgb[1] * 150 + rgb[2] * 29) / 256.0);
	if (conversion->mono || format->model == COLOR_MONO) {
		rgb[0] = rgb[1] = rgb[2] = luma = 255 * level_of(luma, 1, threshold);
	}
	if (format->model != COLOR_RGB) {
		return format->model == COLOR_GRAY ? luma : (luma == 255) != format->one_is_black;
	}
	uint32_t word = ~0u;
	const struct channel channels[] = {format->red, format->green, format->blue};
	for (int i = 0; i < 3; i++) {
		word &= ~(((1u << channels[i].bits) - 1) << channels[i].shift);
		word |= level_of(rgb[i], channels[i].bits, threshold) << channels[i].shift;
	}
	return word;
}

static void put(uint8_t *row, const struct pixel_format *format, int x, uint32_t word) {
	if (format->bits == 1) {
		int bit = format->msb_first ? 7 - x % 8 : x % 8;
		row[x / 8] = (row[x / 8] & ~(1 << bit)) | word << bit;
	}
	for (int i = 0; i < format->bits / 8; i++) {
		row[x * format->bits / 8 + i] = word >> 8 * i;
	}
}

static void expect_strip(uint8_t *expected, const struct framebuffer *panel,
                         const struct conversion *conversion, const struct surface *strip,
                         int screen_width, int screen_height) {
	for (int y = strip->area.y0; y < strip->area.y1; y++) {
		for (int x = strip->area.x0; x < strip->area.x1; x++) {
			int column = x, row = y, width = screen_width, height = screen_height;
			for (int turned = 0; turned < conversion->rotation; turned += 90) {
				int old_column = column, old_width = width;
				column = height - 1 - row;
				row = old_column;
				width = height;
				height = old_width;
			}
			put(expected + row * panel->stride_bytes, &panel->format, column,
			    model(&panel->format, conversion, *surface_at(strip, x, y), column, row));
		}
	}
}

static void write_random_strip(uint64_t *seed, const struct framebuffer *panel,
                               const struct conversion *conversion, uint8_t *expected) {
	int width = conversion->rotation % 180 ? panel->height : panel->width;
	int height = conversion->rotation % 180 ? panel->width : panel->height;
	struct box area = {0, 0, width, height};
	if (random_int(seed, 0, 3)) {
		area.x0 = random_int(seed, 0, width - 1);
		area.y0 = random_int(seed, 0, height - 1);
		area.x1 = random_int(seed, area.x0 + 1, width);
		area.y1 = random_int(seed, area.y0 + 1, height);
	}
	struct fenced source = fence(box_area(area) * 4, random_int(seed, 0, 1));
	struct surface strip = {(uint32_t *)source.bytes, box_width(area), area};
	for (int64_t i = 0; i < box_area(area); i++) {
		strip.pixels[i] = (uint32_t)random_next(seed) | 0xff000000;
	}
	struct mix mix = mix_of_one(strip);
	framebuffer_write(panel, conversion, &mix);
	expect_strip(expected, panel, conversion, &strip, width, height);
	munmap(source.map, source.map_bytes);
}

static void test_random_strips(const struct pixel_format *format, uint64_t seed) {
	for (int round = 0; round < 120; round++) {
		struct framebuffer panel = {.width = random_int(&seed, 1, round % 10 ? 40 : 1100),
		                            .height = random_int(&seed, 1, 19),
		                            .format = *format};
		panel.stride_bytes = format_row_bytes(format, panel.width) + random_int(&seed, 0, 5);
		size_t bytes = framebuffer_bytes(&panel);
		struct fenced memory = fence(bytes, random_int(&seed, 0, 1));
		uint8_t *expected = malloc(bytes);
		CHECK(expected);
		panel.pixels = memset(memory.bytes, UNTOUCHED, bytes);
		memset(expected, UNTOUCHED, bytes);
		for (int rotation = 0; rotation < 360; rotation += 90) {
			struct conversion conversion = {
				rotation, random_int(&seed, 0, 3) ? 255 : random_int(&seed, 0, 254),
				random_int(&seed, 0, 1), !random_int(&seed, 0, 3)};
			write_random_strip(&seed, &panel, &conversion, expected);
			CHECK_THAT(memcmp(panel.pixels, expected, bytes) == 0, "%s of %d bits, round %d at %d",
			           format_name(format), format->bits, round, rotation);
		}
		framebuffer_clear(&panel);
		uint32_t black = model(format, &(struct conversion){0}, 0, 0, 0);
		for (int i = 0; i < panel.width * panel.height; i++) {
			put(expected + i / panel.width * panel.stride_bytes, format, i % panel.width, black);
		}
		CHECK_THAT(memcmp(panel.pixels, expected, bytes) == 0, "clearing %s", format_name(format));
		free(expected);
		munmap(memory.map, memory.map_bytes);
	}
}

int main(void) {
	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		struct pixel_format format;
		CHECK(format_parse(names[i], &format) && strcmp(format_name(&format), names[i]) == 0);
		test_random_strips(&format, i);
	}
	for (size_t i = 0; i < ARRAY_LENGTH(driver_formats); i++) {
		test_random_strips(&driver_formats[i], 100 + i);
	}
}
