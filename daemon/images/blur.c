#include "images/blur.h"

#include "base/budget.h"
#include "protocol/macros.h"

typedef uint8_t pixel_bytes __attribute__((vector_size(4)));
typedef float channels __attribute__((vector_size(16), aligned(4)));
typedef int32_t whole_channels __attribute__((vector_size(16)));

static void average_window(const channels *from, channels *to, int length, int radius) {
	channels sum = {0};
	for (int i = -radius; i <= radius; i++) {
		sum += from[CLAMP(i, 0, length - 1)];
	}
	float weight = 1.0f / (float)(2 * radius + 1);
	for (int i = 0; i < length; i++) {
		to[i] = sum * weight;
		sum += from[MIN(i + radius + 1, length - 1)] - from[MAX(i - radius, 0)];
	}
}

/* Blurs one row or column. `scratch` has room for two of them. */
static void blur_line(pixel_bytes *pixels, size_t step, int length, int radius, channels *scratch) {
	channels *lines[2] = {scratch, scratch + length};
	for (int i = 0; i < length; i++) {
		lines[0][i] = __builtin_convertvector(pixels[i * step], channels);
	}
	for (int pass = 0; pass < BLUR_PASSES; pass++) {
		average_window(lines[pass % 2], lines[!(pass % 2)], length, radius);
	}
	for (int i = 0; i < length; i++) {
		whole_channels rounded =
			__builtin_convertvector(lines[BLUR_PASSES % 2][i] + 0.5f, whole_channels);
		pixels[i * step] = __builtin_convertvector(rounded, pixel_bytes);
	}
}

bool blur_bitmap(struct bitmap *bitmap, int radius, struct budget *budget) {
	channels *scratch =
		budget_calloc(budget, MAX(bitmap->width, bitmap->height), 2 * sizeof *scratch);
	if (!scratch) {
		return false;
	}
	for (int y = 0; y < bitmap->height; y++) {
		blur_line(bitmap_row(bitmap, y), 1, bitmap->width, radius, scratch);
	}
	for (int x = 0; x < bitmap->width; x++) {
		blur_line((pixel_bytes *)bitmap->pixels + x, bitmap->stride_bytes / sizeof(pixel_bytes),
		          bitmap->height, radius, scratch);
	}
	budget_free(scratch);
	return true;
}
