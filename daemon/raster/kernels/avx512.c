#include "raster/kernels/set.h"

#ifdef __x86_64__

#include <immintrin.h>

#define LANES 16
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq,bmi,bmi2,popcnt")))
#define HAS_QUAD_LOOKUP 1
#define GROUP_VECTORS 2
#include "raster/kernels/lanes.h"

INLINE u32v load_some(const uint32_t *from, int count) {
	return (u32v)_mm512_maskz_loadu_epi32(_bzhi_u32(~0u, count), from);
}

INLINE void store_some(uint32_t *to, u32v value, int count) {
	_mm512_mask_storeu_epi32(to, _bzhi_u32(~0u, count), (__m512i)value);
}

INLINE u32v load_bytes(const uint8_t *from) {
	return (u32v)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)from));
}

INLINE void store_bytes(uint8_t *to, u32v value) {
	_mm_storeu_si128((__m128i *)to, _mm512_cvtepi32_epi8((__m512i)value));
}

INLINE u32v load_quads(const uint32_t *const from[]) {
	__m512i value = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)from[0]));
	value = _mm512_inserti32x4(value, _mm_loadu_si128((const __m128i *)from[1]), 1);
	value = _mm512_inserti32x4(value, _mm_loadu_si128((const __m128i *)from[2]), 2);
	return (u32v)_mm512_inserti32x4(value, _mm_loadu_si128((const __m128i *)from[3]), 3);
}

INLINE void store_quads(uint32_t *const to[], u32v value) {
	_mm_storeu_si128((__m128i *)to[0], _mm512_castsi512_si128((__m512i)value));
	_mm_storeu_si128((__m128i *)to[1], _mm512_extracti32x4_epi32((__m512i)value, 1));
	_mm_storeu_si128((__m128i *)to[2], _mm512_extracti32x4_epi32((__m512i)value, 2));
	_mm_storeu_si128((__m128i *)to[3], _mm512_extracti32x4_epi32((__m512i)value, 3));
}

INLINE u32v gather(const uint32_t *from, u32v index) {
	return (u32v)_mm512_i32gather_epi32((__m512i)index, from, sizeof *from);
}

INLINE u32v gather_near(const uint32_t *from, u32v index) {
	return (u32v)_mm512_permutex2var_epi32(_mm512_loadu_si512(from), (__m512i)index,
	                                       _mm512_loadu_si512(from + LANES));
}

INLINE struct pair gather_neighbors(const uint32_t *from, u32v index) {
	return (struct pair){gather_near(from, index), gather_near(from + 1, index)};
}

INLINE u32v permute(u32v table, u32v index) {
	return (u32v)_mm512_permutexvar_epi32((__m512i)index, (__m512i)table);
}

INLINE u32v quad_lookup(u32v table, u32v index) {
	return (u32v)_mm512_permutevar_ps((__m512)table, (__m512i)index);
}

INLINE struct pair deinterleave(u32v a, u32v b) {
	const u32v evens = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
	return (struct pair){
		(u32v)_mm512_permutex2var_epi32((__m512i)a, (__m512i)evens, (__m512i)b),
		(u32v)_mm512_permutex2var_epi32((__m512i)a, (__m512i)(evens + 1), (__m512i)b),
	};
}

INLINE u32v join_low_halves(u32v a, u32v b) {
	return (u32v)_mm512_inserti64x4(_mm512_castsi256_si512(_mm512_cvtepi32_epi16((__m512i)a)),
	                                _mm512_cvtepi32_epi16((__m512i)b), 1);
}

INLINE struct pair unzip_halves(u32v a, u32v b) {
	return (struct pair){join_low_halves(a, b), join_low_halves(a >> 16, b >> 16)};
}

INLINE int append_quads(struct quads *quads, int count, u32v places, u32v coverages) {
	__mmask16 kept = _mm512_test_epi32_mask((__m512i)coverages, (__m512i)coverages);
	_mm512_storeu_si512(quads->places + count, _mm512_maskz_compress_epi32(kept, (__m512i)places));
	_mm512_storeu_si512(quads->coverages + count,
	                    _mm512_maskz_compress_epi32(kept, (__m512i)coverages));
	return count + __builtin_popcount(kept);
}

INLINE u16v shuffle_bytes(u32v value, __m128i order) {
	return (u16v)_mm512_shuffle_epi8((__m512i)value, _mm512_broadcast_i32x4(order));
}

INLINE u16v both_halves(u32v value) {
	return shuffle_bytes(value, _mm_setr_epi8(0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13));
}

INLINE u16v alpha_halves(u32v pixels) {
	return shuffle_bytes(pixels,
	                     _mm_setr_epi8(3, -1, 3, -1, 7, -1, 7, -1, 11, -1, 11, -1, 15, -1, 15, -1));
}

INLINE u16v div255_halves(u16v value) {
	return (u16v)_mm512_mulhi_epu16((__m512i)(value + 128), _mm512_set1_epi16(257));
}

INLINE u16v multiply_high(u16v a, u16v b) {
	return (u16v)_mm512_mulhi_epi16((__m512i)a, (__m512i)b);
}

INLINE u16v interpolate(u16v from, u16v to, u16v weight) {
	return from + (u16v)_mm512_mulhrs_epi16((__m512i)(to - from), (__m512i)(weight << 7));
}

INLINE u32v absolute(i32v value) {
	return (u32v)_mm512_abs_epi32((__m512i)value);
}

INLINE i32v minimum(i32v a, i32v b) {
	return (i32v)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

INLINE i32v maximum(i32v a, i32v b) {
	return (i32v)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

INLINE f32v float_min(f32v a, f32v b) {
	return _mm512_min_ps(a, b);
}

INLINE f32v float_max(f32v a, f32v b) {
	return _mm512_max_ps(a, b);
}

INLINE f32v float_divide(f32v a, f32v b) {
	return a / b;
}

INLINE f32v float_sqrt(f32v value) {
	return _mm512_sqrt_ps(value);
}

INLINE f32v choose_less(f32v a, f32v b, f32v yes, f32v no) {
	return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), no, yes);
}

INLINE unsigned less_bits(f32v a, f32v b) {
	return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

#include "raster/kernels/vector.h"

const struct kernel_set kernels_avx512 = VECTOR_KERNELS("avx512");

#endif
