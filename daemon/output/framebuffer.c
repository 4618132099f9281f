#include "output/framebuffer.h"

#include <string.h>

#include "output/pack.h"
#include "output/rotation.h"

/* A tile stays in the first-level cache between being turned and being packed. */
#define TILE_WIDTH PACK_MAX_PIXELS
#define TILE_HEIGHT 4
#define PREFETCH_ROWS 16

typedef uint32_t u32x4 __attribute__((vector_size(16)));

/* The strip as the panel sees it: its top left pixel there, and the steps to the neighbours. */
struct view {
	const uint32_t *pixels;
	ptrdiff_t right, down;
};

struct writer {
	const struct framebuffer *framebuffer;
	const struct conversion *conversion;
	pack_function *pack;
	bool copies; /* The framebuffer takes the pixels as they are. */
	_Alignas(64) uint32_t tile[TILE_HEIGHT][TILE_WIDTH];
};

/* `rotation` is not 0. */
static struct view view_of(const struct surface *strip, int rotation) {
	struct box area = strip->area;
	ptrdiff_t stride = (ptrdiff_t)strip->stride_pixels;
	switch (rotation) {
	case 90:
		return (struct view){surface_at(strip, area.x0, area.y1 - 1), -stride, 1};
	case 180:
		return (struct view){surface_at(strip, area.x1 - 1, area.y1 - 1), -1, -stride};
	default:
		return (struct view){surface_at(strip, area.x1 - 1, area.y0), stride, -1};
	}
}

static inline u32x4 load(const uint32_t *from) {
	u32x4 pixels;
	memcpy(&pixels, from, sizeof pixels);
	return pixels;
}

static inline void store(uint32_t *to, u32x4 pixels) {
	memcpy(to, &pixels, sizeof pixels);
}

/* Takes every `step`th pixel. */
static void gather_row(uint32_t *to, const uint32_t *from, ptrdiff_t step, int count) {
	int x = 0;
	for (; step == -1 && x + 4 <= count; x += 4) {
		u32x4 pixels = load(from - x - 3);
		store(to + x, __builtin_shufflevector(pixels, pixels, 3, 2, 1, 0));
	}
	for (; x < count; x++) {
		to[x] = from[x * step];
	}
}

/* Turns blocks of 4 by 4 in registers. Returns how many columns that filled. */
static int transpose(struct writer *writer, struct view view, int width) {
	const uint32_t *from = view.down > 0 ? view.pixels : view.pixels - 3;
	uint32_t *first = writer->tile[view.down > 0 ? 0 : 3];
	ptrdiff_t next = view.down * TILE_WIDTH;
	int x = 0;
	for (; x + 4 <= width; x += 4) {
		u32x4 a = load(from + x * view.right), b = load(from + (x + 1) * view.right);
		u32x4 c = load(from + (x + 2) * view.right), d = load(from + (x + 3) * view.right);
		u32x4 ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
		u32x4 cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
		u32x4 ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
		u32x4 cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
		store(first + x, __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5));
		store(first + next + x, __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7));
		store(first + 2 * next + x, __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5));
		store(first + 3 * next + x, __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7));
	}
	return x;
}

static uint8_t *row_at(const struct framebuffer *framebuffer, int y) {
	return framebuffer->pixels + y * framebuffer->stride_bytes;
}

/* `scratch` has room for the pixels, and may be where they are. */
static void convert_run(const struct writer *writer, const uint32_t *pixels, int x, int count,
                        int y, uint32_t *scratch) {
	const struct conversion *conversion = writer->conversion;
	const struct pixel_format *format = &writer->framebuffer->format;
	struct run run = {pixels, x, count, pack_thresholds(conversion->dither, x, y)};
	if (conversion->level != 255) {
		pack_dim(scratch, &run, conversion->level);
		run.pixels = scratch;
	}
	if (conversion->palette) {
		pack_inks(scratch, &run, conversion->palette, conversion->dither);
		run.pixels = scratch;
		run.thresholds = pack_thresholds(false, run.x, y);
	} else if (conversion->mono && format->model != COLOR_MONO) {
		pack_black_and_white(scratch, &run);
		run.pixels = scratch;
	}
	writer->pack(row_at(writer->framebuffer, y), format, &run);
}

static inline void write_run(const struct writer *writer, const uint32_t *pixels, int x, int count,
                             int y, uint32_t *scratch) {
	if (writer->copies) {
		pack_copy(row_at(writer->framebuffer, y) + 4 * x, pixels, count * sizeof *pixels);
	} else {
		convert_run(writer, pixels, x, count, y, scratch);
	}
}

/* A turned strip is a few cache lines in each of many rows, which no processor foresees. */
static inline __attribute__((always_inline)) void
prefetch_run(const struct framebuffer *framebuffer, int x, int width, int y) {
	const uint8_t *row = row_at(framebuffer, MIN(y, framebuffer->height - 1));
	int end = format_row_bytes(&framebuffer->format, x + width);
	for (int at = x * framebuffer->format.bits / 8; at < end + 63; at += 64) {
		__builtin_prefetch(row + MIN(at, end - 1));
	}
}

static void write_tile(struct writer *writer, struct view view, struct box box) {
	int width = box_width(box), height = box_height(box);
	bool turned = rotation_swaps_sides(writer->conversion->rotation);
	int done = turned && height == TILE_HEIGHT ? transpose(writer, view, width) : 0;
	for (int y = 0; y < height; y++) {
		const uint32_t *from = view.pixels + y * view.down;
		uint32_t *line = writer->tile[y];
		if (turned && !(writer->copies && PACK_PASSES_CACHE)) {
			prefetch_run(writer->framebuffer, box.x0, width, box.y0 + y + PREFETCH_ROWS);
		}
		if (done < width) {
			gather_row(line + done, from + done * view.right, view.right, width - done);
		}
		write_run(writer, line, box.x0, width, box.y0 + y, line);
	}
}

/* Writes the pixels from `corner` on to the screen's `box`. */
static void write_turned(struct writer *writer, const struct surface *pixels, struct offset corner,
                         struct box box) {
	const struct framebuffer *framebuffer = writer->framebuffer;
	int rotation = writer->conversion->rotation;
	struct view whole = view_of(
		&(struct surface){surface_at(pixels, corner.x, corner.y), pixels->stride_pixels, box},
		rotation);
	struct box area = rotation_to_panel(rotation, framebuffer->width, framebuffer->height, box);
	for (int y = area.y0; y < area.y1; y += TILE_HEIGHT) {
		for (int x = area.x0; x < area.x1; x += TILE_WIDTH) {
			struct view view = whole;
			view.pixels += (x - area.x0) * view.right + (y - area.y0) * view.down;
			write_tile(writer, view,
			           box_intersect(area, (struct box){x, y, x + TILE_WIDTH, y + TILE_HEIGHT}));
		}
	}
}

/* The same for a panel that is not turned. */
static void write_upright(struct writer *writer, const struct mix *mix, struct offset corner,
                          struct box box) {
	uint32_t *line = writer->tile[0];
	for (int y = box.y0; y < box.y1; y++, corner.y++) {
		for (int x = box.x0, width; x < box.x1; x += width) {
			width = MIN((x | (TILE_WIDTH - 1)) + 1, box.x1) - x;
			const uint32_t *from = surface_at(&mix->first, corner.x + x - box.x0, corner.y);
			/* Packing reads whole groups, which a ragged row of the strip may not have. */
			if (mix->weight || (!writer->copies && width % PACK_LANES)) {
				mix_row(mix, line, corner.x + x - box.x0, corner.y, width);
				from = line;
			}
			write_run(writer, from, x, width, y, line);
		}
	}
}

static struct box screen_of(const struct framebuffer *framebuffer,
                            const struct conversion *conversion) {
	bool turned = rotation_swaps_sides(conversion->rotation);
	return (struct box){0, 0, turned ? framebuffer->height : framebuffer->width,
	                    turned ? framebuffer->width : framebuffer->height};
}

/* A side that lies on the screen's edge stays there. */
static struct box shift_box(struct box box, struct offset shift, struct box screen) {
	struct box moved = {box.x0 > 0 ? box.x0 + shift.x : 0, box.y0 > 0 ? box.y0 + shift.y : 0,
	                    box.x1 < screen.x1 ? box.x1 + shift.x : screen.x1,
	                    box.y1 < screen.y1 ? box.y1 + shift.y : screen.y1};
	return box_intersect(moved, screen);
}

struct box framebuffer_place(const struct framebuffer *framebuffer,
                             const struct conversion *conversion, struct box box) {
	box = shift_box(box, conversion->shift, screen_of(framebuffer, conversion));
	return box_empty(box) ? (struct box){0}
	                      : rotation_to_panel(conversion->rotation, framebuffer->width,
	                                          framebuffer->height, box);
}

/* Along one axis: a run of pixels that are copied, or else one pixel past them, which repeats. */
static int run_end(int at, int copied_start, int copied_end, int end) {
	return at >= copied_start && at < copied_end ? MIN(copied_end, end) : at + 1;
}

void framebuffer_write(const struct framebuffer *framebuffer, const struct conversion *conversion,
                       const struct mix *strip) {
	struct writer writer;
	writer.framebuffer = framebuffer;
	writer.conversion = conversion;
	writer.pack = pack_choose(&framebuffer->format);
	writer.copies = format_is_native(&framebuffer->format) && conversion->level == 255 &&
	                !conversion->palette && !conversion->mono;
	/* Turning reads down the columns, which is only quick once they are in the cache. */
	struct surface pixels = conversion->rotation ? mix_finish(strip) : strip->first;
	struct offset shift = conversion->shift;
	struct box from = pixels.area, to = shift_box(from, shift, screen_of(framebuffer, conversion));
	for (int y = to.y0, y1; y < to.y1; y = y1) {
		y1 = run_end(y, from.y0 + shift.y, from.y1 + shift.y, to.y1);
		for (int x = to.x0, x1; x < to.x1; x = x1) {
			x1 = run_end(x, from.x0 + shift.x, from.x1 + shift.x, to.x1);
			struct offset corner = {CLAMP(x - shift.x, from.x0, from.x1 - 1),
			                        CLAMP(y - shift.y, from.y0, from.y1 - 1)};
			if (conversion->rotation) {
				write_turned(&writer, &pixels, corner, (struct box){x, y, x1, y1});
			} else {
				write_upright(&writer, strip, corner, (struct box){x, y, x1, y1});
			}
		}
	}
	pack_finish();
}

void framebuffer_clear(const struct framebuffer *framebuffer) {
	uint32_t black[TILE_WIDTH];
	for (int x = 0; x < TILE_WIDTH; x++) {
		black[x] = 0xff000000;
	}
	pack_function *pack = pack_choose(&framebuffer->format);
	for (int y = 0; y < framebuffer->height; y++) {
		for (int x = 0; x < framebuffer->width; x += TILE_WIDTH) {
			struct run run = {black, x, MIN(framebuffer->width - x, TILE_WIDTH),
			                  pack_thresholds(false, x, y)};
			pack(row_at(framebuffer, y), &framebuffer->format, &run);
		}
	}
	pack_finish();
}
