#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/macros.h"

/* The first index from x on whose bit is `wanted`, or else `end`. */
static inline int find_bit(const uint64_t *words, int x, int end, bool wanted) {
	for (; x < end; x = (x | 63) + 1) {
		uint64_t word = (wanted ? words[x / 64] : ~words[x / 64]) >> x % 64;
		if (word) {
			return MIN(x + __builtin_ctzll(word), end);
		}
	}
	return end;
}
