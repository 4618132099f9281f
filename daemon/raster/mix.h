#pragma once

#include "raster/surface.h"

/*
 * Two pictures of one area that have yet to be mixed. A display mixes a little at a time as it
 * stores them, so that it reads and writes memory at once, and nothing else leaves the cache.
 */
struct mix {
	struct surface first, second;
	uint32_t weight;     /* The share of `second`, below 256. With 0, only `first` counts. */
	struct surface room; /* Where the whole can be stored. It may be either picture. */
};

static inline struct mix mix_of_one(struct surface surface) {
	return (struct mix){surface, surface, 0, surface};
}

/* `share` goes from 0 to 1. */
struct mix mix_of_two(struct surface first, struct surface second, double share,
                      struct surface room);

/* The finished pixels, to be read. */
struct surface mix_finish(const struct mix *mix);

/* Leaves the finished pixels in its room. */
void mix_store(const struct mix *mix);

/* Stores `count` pixels of one row, from the screen's pixel (x, y) on. */
void mix_row(const struct mix *mix, uint32_t *to, int x, int y, int count);
