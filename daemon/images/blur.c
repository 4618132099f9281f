#include "images/blur.h"

#include "base/budget.h"
#include "protocol/macros.h"

typedef uint8_t u8x16 __attribute__((vector_size(16)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef int32_t channels __attribute__((vector_size(16), aligned(4)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));
typedef float real_channels __attribute__((vector_size(16)));

static channels unpack(uint32_t pixel) {
	u16x8 halves =
		(u16x8)__builtin_shufflevector((u8x16)(channels){(int32_t)pixel}, (u8x16){0}, 0, 16, 1, 17,
	                                   2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
	return (channels)__builtin_shufflevector(halves, (u16x8){0}, 0, 8, 1, 9, 2, 10, 3, 11);
}

static uint32_t pack(channels lanes) {
	u64x2 pairs = (u64x2)lanes | (u64x2)lanes >> 24;
	return (uint32_t)pairs[0] | (uint32_t)pairs[1] << 16;
}

/*
 * Blurs one row or column. A box blur is a running sum of the difference between its two ends, so
 * three in a row are three running sums of a third difference. In integers that is exact.
 */
static void blur_line(uint32_t *pixels, size_t step, int length, int radius, channels *scratch) {
	int width = 2 * radius + 1, reach = blur_reach(radius);
	/* Counted from the first pixel, all that lies before the line is 0, as `scratch` is there. */
	channels *line = scratch + BLUR_PASSES * width, first = unpack(*pixels);
	for (int i = 0; i < length; i++) {
		line[i] = unpack(pixels[i * step]) - first;
	}
	for (int i = length; i < length + reach; i++) {
		line[i] = line[length - 1];
	}
	float weight = 1.0f / (float)(width * width * width);
	real_channels base = __builtin_convertvector(first, real_channels) + 0.5f;
	channels once = {0}, twice = {0}, thrice = {0};
	for (int i = 0; i < length + reach; i++) {
		once += line[i] - line[i - 3 * width] + 3 * (line[i - 2 * width] - line[i - width]);
		twice += once;
		thrice += twice;
		if (i >= reach) {
			real_channels mean = __builtin_convertvector(thrice, real_channels) * weight + base;
			pixels[(i - reach) * step] = pack(__builtin_convertvector(mean, channels));
		}
	}
}

bool blur_bitmap(struct bitmap *bitmap, int radius, struct budget *budget) {
	size_t margins = BLUR_PASSES * (2 * radius + 1) + blur_reach(radius);
	channels *scratch =
		budget_calloc(budget, MAX(bitmap->width, bitmap->height) + margins, sizeof *scratch);
	if (!scratch) {
		return false;
	}
	for (int y = 0; y < bitmap->height; y++) {
		blur_line(bitmap_row(bitmap, y), 1, bitmap->width, radius, scratch);
	}
	for (int x = 0; x < bitmap->width; x++) {
		blur_line((uint32_t *)bitmap->pixels + x, bitmap->stride_bytes / sizeof(uint32_t),
		          bitmap->height, radius, scratch);
	}
	budget_free(scratch);
	return true;
}
