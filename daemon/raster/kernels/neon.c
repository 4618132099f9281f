#include "raster/kernels/set.h"

/* 32-bit NEON has no exact division or square root, so it could not match the scalar set. */
#ifdef __AARCH64EL__

#include <arm_neon.h>

#define LANES 4
#define TARGET
#include "raster/kernels/narrow.h"

INLINE u32v load_bytes(const uint8_t *from) {
	return vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(from))));
}

INLINE void store_bytes(uint8_t *to, u32v value) {
	uint16x4_t halves = vmovn_u32(value);
	uint8x8_t bytes = vmovn_u16(vcombine_u16(halves, halves));
	memcpy(to, &bytes, LANES);
}

INLINE u16v both_halves(u32v value) {
	return vtrn1q_u16((u16v)value, (u16v)value);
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

INLINE u32v minimum(u32v a, u32v b) {
	return vminq_u32(a, b);
}

INLINE u32v running_sum(u32v value) {
	value += vextq_u32(vdupq_n_u32(0), value, 3);
	return value + vextq_u32(vdupq_n_u32(0), value, 2);
}

INLINE u32v spread_last(u32v value) {
	return vdupq_laneq_u32(value, 3);
}

INLINE f32v float_min(f32v a, f32v b) {
	return vminq_f32(a, b);
}

INLINE f32v float_max(f32v a, f32v b) {
	return vmaxq_f32(a, b);
}

INLINE f32v float_sqrt(f32v value) {
	return vsqrtq_f32(value);
}

INLINE bool all_true(i32v condition) {
	return vminvq_u32((u32v)condition) != 0;
}

#include "raster/kernels/vector.h"

const struct kernel_set kernels_neon = VECTOR_KERNELS("neon");

#endif
