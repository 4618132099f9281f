#pragma once

/*
 * The vector types. An instruction set's file defines LANES (pixels in a vector) and TARGET (the
 * attribute that enables it), includes this, defines the functions declared here, and then
 * includes vector.h, which has the kernels.
 */

#include <string.h>

#include "raster/kernels/set.h"

#define INLINE static inline __attribute__((always_inline)) TARGET

typedef uint32_t u32v __attribute__((vector_size(LANES * 4)));
typedef int32_t i32v __attribute__((vector_size(LANES * 4)));
typedef uint16_t u16v __attribute__((vector_size(LANES * 4)));
typedef float f32v __attribute__((vector_size(LANES * 4)));

/* The first `count` lanes, which are fewer than all. The others load as 0. */
INLINE u32v load_some(const uint32_t *from, int count);
INLINE void store_some(uint32_t *to, u32v value, int count);

/* A byte for each lane. */
INLINE u32v load_bytes(const uint8_t *from);
INLINE void store_bytes(uint8_t *to, u32v value);

/* Copies the low half of each lane, whose high half is 0, to the high half. */
INLINE u16v both_halves(u32v value);

INLINE u16v div255_halves(u16v value);
/* The high 16 bits of signed products. */
INLINE u16v multiply_high(u16v a, u16v b);

INLINE u32v absolute(i32v value);
/* Of lanes below 2^31. */
INLINE u32v minimum(u32v a, u32v b);
INLINE u32v running_sum(u32v value);
INLINE u32v spread_last(u32v value);

INLINE f32v float_min(f32v a, f32v b);
INLINE f32v float_max(f32v a, f32v b);
INLINE f32v float_sqrt(f32v value);

/* Of the result of a comparison. */
INLINE bool all_true(i32v condition);
