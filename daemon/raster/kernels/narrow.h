#pragma once

/* What the four-lane instruction sets have no instruction for, and do a lane at a time. */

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

INLINE u32v load_quads(const uint32_t *const from[]) {
	u32v value;
	memcpy(&value, from[0], sizeof value);
	return value;
}

INLINE void store_quads(uint32_t *const to[], u32v value) {
	memcpy(to[0], &value, sizeof value);
}

INLINE u32v gather(const uint32_t *from, u32v index) {
	return (u32v){from[index[0]], from[index[1]], from[index[2]], from[index[3]]};
}

INLINE struct pair deinterleave(u32v a, u32v b) {
	return (struct pair){__builtin_shufflevector(a, b, 0, 2, 4, 6),
	                     __builtin_shufflevector(a, b, 1, 3, 5, 7)};
}

INLINE struct pair unzip_halves(u32v a, u32v b) {
	u16v first = (u16v)a, second = (u16v)b;
	return (struct pair){(u32v)__builtin_shufflevector(first, second, 0, 2, 4, 6, 8, 10, 12, 14),
	                     (u32v)__builtin_shufflevector(first, second, 1, 3, 5, 7, 9, 11, 13, 15)};
}

/* Two texels from each of two places. */
INLINE u32v load_two_pairs(const uint32_t *a, const uint32_t *b) {
	typedef uint64_t u64x2 __attribute__((vector_size(16)));
	uint64_t first, second;
	memcpy(&first, a, sizeof first);
	memcpy(&second, b, sizeof second);
	return (u32v)(u64x2){first, second};
}

INLINE struct pair gather_neighbors(const uint32_t *from, u32v index) {
	return deinterleave(load_two_pairs(from + index[0], from + index[1]),
	                    load_two_pairs(from + index[2], from + index[3]));
}

INLINE u32v permute(u32v table, u32v index) {
	return (u32v){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}

INLINE int append_quads(struct quads *quads, int count, u32v places, u32v coverages) {
#pragma GCC unroll 4
	for (int lane = 0; lane < LANES; lane++) {
		quads->places[count] = places[lane];
		quads->coverages[count] = coverages[lane];
		count += coverages[lane] != 0;
	}
	return count;
}

INLINE u16v alpha_halves(u32v pixels) {
	u16v odd = (u16v)pixels >> 8;
	return __builtin_shufflevector(odd, odd, 1, 1, 3, 3, 5, 5, 7, 7);
}

INLINE f32v choose_less(f32v a, f32v b, f32v yes, f32v no) {
	i32v less = a < b;
	return (f32v)(((i32v)yes & less) | ((i32v)no & ~less));
}
