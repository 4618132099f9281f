#include "raster/kernels/set.h"

#ifdef __x86_64__

#include <immintrin.h>

#define LANES 8
#define TARGET __attribute__((target("avx2")))
#define HAS_QUAD_LOOKUP 1
#define GROUP_VECTORS 4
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

INLINE u16v div255_halves(u16v value) {
	return (u16v)_mm256_mulhi_epu16((__m256i)(value + 128), _mm256_set1_epi16(257));
}

INLINE u16v multiply_high(u16v a, u16v b) {
	return (u16v)_mm256_mulhi_epi16((__m256i)a, (__m256i)b);
}

INLINE u32v absolute(i32v value) {
	return (u32v)_mm256_abs_epi32((__m256i)value);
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

INLINE f32v float_divide(f32v a, f32v b) {
	return a / b;
}

INLINE i32v minimum(i32v a, i32v b) {
	return (i32v)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

INLINE i32v maximum(i32v a, i32v b) {
	return (i32v)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

INLINE f32v choose_less(f32v a, f32v b, f32v yes, f32v no) {
	return _mm256_blendv_ps(no, yes, (__m256)(a < b));
}

INLINE unsigned less_bits(f32v a, f32v b) {
	return _mm256_movemask_ps((__m256)(a < b));
}

INLINE u16v shuffle_bytes(u32v value, __m128i order) {
	return (u16v)_mm256_shuffle_epi8((__m256i)value, _mm256_broadcastsi128_si256(order));
}

INLINE u16v both_halves(u32v value) {
	return shuffle_bytes(value, _mm_setr_epi8(0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13));
}

INLINE u16v alpha_halves(u32v pixels) {
	return shuffle_bytes(pixels,
	                     _mm_setr_epi8(3, -1, 3, -1, 7, -1, 7, -1, 11, -1, 11, -1, 15, -1, 15, -1));
}

INLINE u16v interpolate(u16v from, u16v to, u16v weight) {
	return from + (u16v)_mm256_mulhrs_epi16((__m256i)(to - from), (__m256i)(weight << 7));
}

INLINE u32v load_quads(const uint32_t *const from[]) {
	return (u32v)_mm256_loadu2_m128i((const __m128i *)from[1], (const __m128i *)from[0]);
}

INLINE void store_quads(uint32_t *const to[], u32v value) {
	_mm256_storeu2_m128i((__m128i *)to[1], (__m128i *)to[0], (__m256i)value);
}

INLINE u32v gather(const uint32_t *from, u32v index) {
	return (u32v)_mm256_i32gather_epi32((const int *)from, (__m256i)index, sizeof *from);
}

INLINE u32v permute(u32v table, u32v index) {
	return (u32v)_mm256_permutevar8x32_epi32((__m256i)table, (__m256i)index);
}

INLINE u32v quad_lookup(u32v table, u32v index) {
	return (u32v)_mm256_permutevar_ps((__m256)table, (__m256i)index);
}

INLINE u32v gather_near(const uint32_t *from, u32v index) {
	u32v low = permute((u32v)_mm256_loadu_si256((const __m256i *)from), index);
	u32v high = permute((u32v)_mm256_loadu_si256((const __m256i *)(from + LANES)), index);
	return (u32v)_mm256_blendv_ps((__m256)low, (__m256)high, (__m256)(index << 28));
}

INLINE struct pair gather_neighbors(const uint32_t *from, u32v index) {
	return (struct pair){gather_near(from, index), gather_near(from + 1, index)};
}

INLINE struct pair deinterleave(u32v a, u32v b) {
	return (struct pair){__builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14),
	                     __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15)};
}

INLINE struct pair unzip_halves(u32v a, u32v b) {
	const __m128i order = _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
	__m256i first = (__m256i)shuffle_bytes(a, order), second = (__m256i)shuffle_bytes(b, order);
	return (struct pair){
		(u32v)_mm256_permute4x64_epi64(_mm256_unpacklo_epi64(first, second), 0xd8),
		(u32v)_mm256_permute4x64_epi64(_mm256_unpackhi_epi64(first, second), 0xd8)};
}

INLINE int append_quads(struct quads *quads, int count, u32v places, u32v coverages) {
	/* For each set of four lanes, a byte with the index of each lane that is in the set. */
	static const uint32_t members[] = {0,     0,       1,       0x100,    2,     0x200,
	                                   0x201, 0x20100, 3,       0x300,    0x301, 0x30100,
	                                   0x302, 0x30200, 0x30201, 0x3020100};
	unsigned kept = _mm256_movemask_ps((__m256)(coverages != 0));
	uint64_t upper = members[kept >> 4] + 0x04040404;
	uint64_t bytes = members[kept & 15] | upper << 8 * __builtin_popcount(kept & 15);
	u32v order = (u32v)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)bytes));
	_mm256_storeu_si256((__m256i *)(quads->places + count), (__m256i)permute(places, order));
	_mm256_storeu_si256((__m256i *)(quads->coverages + count), (__m256i)permute(coverages, order));
	return count + __builtin_popcount(kept);
}

#include "raster/kernels/vector.h"

const struct kernel_set kernels_avx2 = VECTOR_KERNELS("avx2");

#endif
