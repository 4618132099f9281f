#include "raster/kernels/set.h"

/*
 * 32-bit NEON does not round floats as the scalar set does, so there the compiler gives float lanes
 * to the scalar unit one by one. Blending and sampling are in integers, and use whole vectors.
 */
#ifdef HAVE_NEON_KERNELS

#include <arm_neon.h>

#define LANES 4
#define TARGET
#define HAS_QUAD_LOOKUP 1
#define GROUP_VECTORS 4
#include "raster/kernels/narrow.h"

INLINE u32v load_bytes(const uint8_t *from) {
	return vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(from))));
}

INLINE void store_bytes(uint8_t *to, u32v value) {
	uint16x4_t halves = vmovn_u32(value);
	uint8x8_t bytes = vmovn_u16(vcombine_u16(halves, halves));
	memcpy(to, &bytes, LANES);
}

INLINE u32v quad_lookup(u32v table, u32v index) {
	uint8x16_t bytes = (uint8x16_t)(index * 0x04040404 + 0x03020100);
#ifdef __aarch64__
	return (u32v)vqtbl1q_u8((uint8x16_t)table, bytes);
#else
	uint8x8x2_t halves = {{vget_low_u8((uint8x16_t)table), vget_high_u8((uint8x16_t)table)}};
	return (u32v)vcombine_u8(vtbl2_u8(halves, vget_low_u8(bytes)),
	                         vtbl2_u8(halves, vget_high_u8(bytes)));
#endif
}

INLINE u16v both_halves(u32v value) {
	return (u16v)vsliq_n_u32(value, value, 16);
}

INLINE u16v div255_halves(u16v value) {
	return vrshrq_n_u16(vrsraq_n_u16(value, value, 8), 8);
}

INLINE u16v multiply_high(u16v a, u16v b) {
	return (u16v)vshrq_n_s16(vqdmulhq_s16((int16x8_t)a, (int16x8_t)b), 1);
}

INLINE u32v absolute(i32v value) {
	return (u32v)vabsq_s32(value);
}

INLINE f32v float_min(f32v a, f32v b) {
	return vminq_f32(a, b);
}

INLINE f32v float_max(f32v a, f32v b) {
	return vmaxq_f32(a, b);
}

INLINE f32v float_sqrt(f32v value) {
#ifdef __aarch64__
	return vsqrtq_f32(value);
#else
	return (f32v){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

INLINE f32v float_divide(f32v a, f32v b) {
	return a / b;
}

INLINE i32v minimum(i32v a, i32v b) {
	return vminq_s32(a, b);
}

INLINE i32v maximum(i32v a, i32v b) {
	return vmaxq_s32(a, b);
}

INLINE unsigned less_bits(f32v a, f32v b) {
	uint32x4_t bits = vcltq_f32(a, b) & (uint32x4_t){1, 2, 4, 8};
	uint32x2_t sums = vpadd_u32(vget_low_u32(bits), vget_high_u32(bits));
	return vget_lane_u32(vpadd_u32(sums, sums), 0);
}

INLINE u16v interpolate(u16v from, u16v to, u16v weight) {
	return from + (u16v)vqrdmulhq_s16((int16x8_t)(to - from), (int16x8_t)(weight << 7));
}

#include "raster/kernels/vector.h"

const struct kernel_set kernels_neon = VECTOR_KERNELS("neon");

#endif
