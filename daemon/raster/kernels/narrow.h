#pragma once

/* Part of a four-lane vector, for instruction sets that have no masked moves. */

#include "raster/kernels/lanes.h"

INLINE u32v load_some(const uint32_t *from, int count) {
	return (u32v){from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
}

INLINE void store_some(uint32_t *to, u32v value, int count) {
	to[0] = value[0];
	if (count > 1) {
		to[1] = value[1];
	}
	if (count > 2) {
		to[2] = value[2];
	}
}
