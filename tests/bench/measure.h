#pragma once

/* What the benchmarks share: their clock, their statistics, and their check of pictures. */

#include <string.h>

#include "base/clock.h"
#include "raster/surface.h"
#include "tests/unit/check.h"

#define MAX_ROUNDS 999

/* Other programs disturb a thread's processor time much less than they do the wall clock. */
static inline double thread_seconds(void) {
	return clock_read(CLOCK_THREAD_CPUTIME_ID);
}

static inline int compare_doubles(const void *a, const void *b) {
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the samples. */
static inline double median(double *samples, int count) {
	qsort(samples, count, sizeof *samples, compare_doubles);
	return samples[count / 2];
}

/* Takes `--rounds N` from after the program's name, if it is there. */
static inline int take_rounds(char ***argv, int rounds) {
	char **words = *argv;
	if (words[1] && words[2] && strcmp(words[1], "--rounds") == 0) {
		rounds = (int)strtol(words[2], NULL, 10);
		*argv += 2;
	}
	CHECK_THAT(rounds > 0 && rounds <= MAX_ROUNDS, "rounds go from 1 to %d", MAX_ROUNDS);
	return rounds;
}

/* The caller frees its pixels. */
static inline struct surface allocate_surface(int width, int height) {
	struct surface surface = {
		aligned_alloc(64, sizeof(uint32_t) * width * height), width, {0, 0, width, height}};
	CHECK(surface.pixels);
	return surface;
}

/* How far apart two pictures on black are, as a share of all that was drawn. */
static inline double picture_difference(const struct surface *a, const struct surface *b) {
	int64_t apart = 0, drawn = 0;
	for (int64_t i = 0; i < box_area(a->area); i++) {
		for (int shift = 0; shift < 24 && (a->pixels[i] | b->pixels[i]) << 8; shift += 8) {
			int first = (uint8_t)(a->pixels[i] >> shift), second = (uint8_t)(b->pixels[i] >> shift);
			apart += abs(first - second);
			drawn += MAX(first, second);
		}
	}
	return (double)apart / (double)drawn;
}
