#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Ends the test program unless the condition holds. */
#define CHECK(condition) CHECK_THAT(condition, "%s", "")

/* The same, with a printf-style account of the case. */
#define CHECK_THAT(condition, ...)                                                                \
	do {                                                                                          \
		if (!(condition)) {                                                                       \
			fprintf(stderr, "%s:%d: %s: failed: %s: ", __FILE__, __LINE__, __func__, #condition); \
			fprintf(stderr, __VA_ARGS__);                                                         \
			fputc('\n', stderr);                                                                  \
			exit(1);                                                                              \
		}                                                                                         \
	} while (0)

/* SplitMix64: the same cases on every machine. */
static inline uint64_t random_next(uint64_t *seed) {
	uint64_t z = *seed += 0x9e3779b97f4a7c15;
	z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
	z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
	return z ^ (z >> 31);
}

/* From low to high, both included. */
static inline int random_int(uint64_t *seed, int low, int high) {
	return low + (int)(random_next(seed) % (uint64_t)(high - low + 1));
}

static inline double random_real(uint64_t *seed, double low, double high) {
	return low + (high - low) * (double)(random_next(seed) >> 11) * 0x1p-53;
}
