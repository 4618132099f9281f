#include "raster/kernels/set.h"

#ifdef __x86_64__

#include <emmintrin.h>

#define LANES 4
#define TARGET
#define HAS_QUAD_LOOKUP 0
#define GROUP_VECTORS 2
#include "raster/kernels/narrow.h"

INLINE u32v load_bytes(const uint8_t *from) {
	__m128i zero = _mm_setzero_si128();
	return (u32v)_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_loadu_si32(from), zero), zero);
}

INLINE void store_bytes(uint8_t *to, u32v value) {
	__m128i halves = _mm_packs_epi32((__m128i)value, (__m128i)value);
	_mm_storeu_si32(to, _mm_packus_epi16(halves, halves));
}

INLINE u32v quad_lookup(u32v table, u32v index) {
	return permute(table, index);
}

INLINE u16v both_halves(u32v value) {
	return (u16v)(value | value << 16);
}

INLINE u16v div255_halves(u16v value) {
	return (u16v)_mm_mulhi_epu16((__m128i)(value + 128), _mm_set1_epi16(257));
}

INLINE u16v multiply_high(u16v a, u16v b) {
	return (u16v)_mm_mulhi_epi16((__m128i)a, (__m128i)b);
}

INLINE u32v absolute(i32v value) {
	u32v sign = (u32v)(value >> 31);
	return ((u32v)value ^ sign) - sign;
}

INLINE f32v float_min(f32v a, f32v b) {
	return _mm_min_ps(a, b);
}

INLINE f32v float_max(f32v a, f32v b) {
	return _mm_max_ps(a, b);
}

INLINE f32v float_sqrt(f32v value) {
	return _mm_sqrt_ps(value);
}

INLINE f32v float_divide(f32v a, f32v b) {
	return a / b;
}

INLINE i32v minimum(i32v a, i32v b) {
	return a ^ ((a ^ b) & (a > b));
}

INLINE i32v maximum(i32v a, i32v b) {
	return b ^ ((a ^ b) & (a > b));
}

INLINE unsigned less_bits(f32v a, f32v b) {
	return _mm_movemask_ps((__m128)(a < b));
}

INLINE u16v interpolate(u16v from, u16v to, u16v weight) {
	return (from * (256 - weight) + to * weight + 128) >> 8;
}

#include "raster/kernels/vector.h"

const struct kernel_set kernels_sse2 = VECTOR_KERNELS("sse2");

#endif
