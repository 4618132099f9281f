#include "raster/mix.h"

#include <string.h>

#include "raster/kernels/set.h"

struct mix mix_of_two(struct surface first, struct surface second, double share,
                      struct surface room) {
	uint32_t weight = (uint32_t)lround(share * 256);
	return (struct mix){weight < 256 ? first : second, second, weight % 256, room};
}

struct surface mix_finish(const struct mix *mix) {
	if (!mix->weight) {
		return mix->first;
	}
	kernels->cross_fade(&mix->room, &mix->first, &mix->second, mix->weight);
	return mix->room;
}

void mix_store(const struct mix *mix) {
	struct surface pixels = mix_finish(mix);
	if (pixels.pixels != mix->room.pixels) {
		surface_copy(&mix->room, &pixels);
	}
}

void mix_row(const struct mix *mix, uint32_t *to, int x, int y, int count) {
	struct box row = {x, y, x + count, y + 1};
	struct surface first = {surface_at(&mix->first, x, y), mix->first.stride_pixels, row};
	if (!mix->weight) {
		memcpy(to, first.pixels, count * sizeof *to);
		return;
	}
	struct surface second = {surface_at(&mix->second, x, y), mix->second.stride_pixels, row};
	kernels->cross_fade(&(struct surface){to, count, row}, &first, &second, mix->weight);
}
