#include "raster/kernels/set.h"

#ifdef __x86_64__

#include <immintrin.h>

#define LANES 8
#define TARGET __attribute__((target("avx2")))
#include "raster/kernels/lanes.h"

INLINE __m256i first_lanes(int count) {
	return (__m256i)((i32v){0, 1, 2, 3, 4, 5, 6, 7} < count);
}

INLINE u32v load_some(const uint32_t *from, int count) {
	return (u32v)_mm256_maskload_epi32((const int *)from, first_lanes(count));
}

INLINE void store_some(uint32_t *to, u32v value, int count) {
	_mm256_maskstore_epi32((int *)to, first_lanes(count), (__m256i)value);
}

INLINE u32v load_bytes(const uint8_t *from) {
	return (u32v)_mm256_cvtepu8_epi32(_mm_loadu_si64(from));
}

INLINE void store_bytes(uint8_t *to, u32v value) {
	__m128i halves = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)value),
	                                 _mm256_extracti128_si256((__m256i)value, 1));
	_mm_storeu_si64(to, _mm_packus_epi16(halves, halves));
}

INLINE u16v both_halves(u32v value) {
	__m128i order = _mm_setr_epi8(0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13);
	return (u16v)_mm256_shuffle_epi8((__m256i)value, _mm256_broadcastsi128_si256(order));
}

INLINE u16v div255_halves(u16v value) {
	return (u16v)_mm256_mulhi_epu16((__m256i)(value + 128), _mm256_set1_epi16(257));
}

INLINE u16v multiply_high(u16v a, u16v b) {
	return (u16v)_mm256_mulhi_epi16((__m256i)a, (__m256i)b);
}

INLINE u32v absolute(i32v value) {
	return (u32v)_mm256_abs_epi32((__m256i)value);
}

INLINE u32v minimum(u32v a, u32v b) {
	return (u32v)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

INLINE u32v running_sum(u32v value) {
	value += (u32v)_mm256_slli_si256((__m256i)value, 4);
	value += (u32v)_mm256_slli_si256((__m256i)value, 8);
	__m256i totals = _mm256_shuffle_epi32((__m256i)value, 0xff);
	return value + (u32v)_mm256_permute2x128_si256(totals, totals, 0x08);
}

INLINE u32v spread_last(u32v value) {
	return (u32v)_mm256_permutevar8x32_epi32((__m256i)value, _mm256_set1_epi32(7));
}

INLINE f32v float_min(f32v a, f32v b) {
	return _mm256_min_ps(a, b);
}

INLINE f32v float_max(f32v a, f32v b) {
	return _mm256_max_ps(a, b);
}

INLINE f32v float_sqrt(f32v value) {
	return _mm256_sqrt_ps(value);
}

INLINE bool all_true(i32v condition) {
	return _mm256_movemask_ps((__m256)condition) == 0xff;
}

#include "raster/kernels/vector.h"

const struct kernel_set kernels_avx2 = VECTOR_KERNELS("avx2");

#endif
