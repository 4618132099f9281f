#pragma once

/*
 * The vector types, and the operations that C's vector extensions lack. An instruction set's file
 * defines these macros, includes this, defines the functions declared here, and then includes
 * vector.h, which has the kernels.
 *
 *   LANES            The pixels in a vector.
 *   TARGET           The attribute that enables the instructions.
 *   HAS_QUAD_LOOKUP  Whether quad_lookup is one quick instruction.
 *   GROUP_VECTORS    How many vectors there are registers to work on at once, up to 4.
 */

#include <string.h>

#include "raster/kernels/set.h"

#define INLINE static inline __attribute__((always_inline)) TARGET

#define VECTOR_QUADS (LANES / QUAD_COLUMNS)

typedef uint32_t u32v __attribute__((vector_size(LANES * 4)));
typedef int32_t i32v __attribute__((vector_size(LANES * 4)));
typedef uint16_t u16v __attribute__((vector_size(LANES * 4)));
typedef float f32v __attribute__((vector_size(LANES * 4)));

struct pair {
	u32v first, second;
};

/* The first `count` lanes, which are at least one and fewer than all. The others load as 0. */
INLINE u32v load_some(const uint32_t *from, int count);
INLINE void store_some(uint32_t *to, u32v value, int count);

/* A byte for each lane. */
INLINE u32v load_bytes(const uint8_t *from);
INLINE void store_bytes(uint8_t *to, u32v value);

/* Four lanes at each of VECTOR_QUADS addresses. */
INLINE u32v load_quads(const uint32_t *const from[]);
INLINE void store_quads(uint32_t *const to[], u32v value);

/* from[index] for each lane. */
INLINE u32v gather(const uint32_t *from, u32v index);
/* from[index] and from[index + 1], for indices below 2 * LANES. It may read all such entries. */
INLINE struct pair gather_neighbors(const uint32_t *from, u32v index);
/* table[index] for each lane. */
INLINE u32v permute(u32v table, u32v index);
/* The same within each four lanes, for indices below 4. */
INLINE u32v quad_lookup(u32v table, u32v index);
/* The even lanes of a and then b, and their odd lanes. */
INLINE struct pair deinterleave(u32v a, u32v b);
/* The same for the halves of their lanes. */
INLINE struct pair unzip_halves(u32v a, u32v b);
/* Appends the lanes whose coverages are not 0 at `count`, and returns the new count. */
INLINE int append_quads(struct quads *quads, int count, u32v places, u32v coverages);

/* Copies the low half of each lane, whose high half is 0, to the high half. */
INLINE u16v both_halves(u32v value);
/* Copies the top byte of each lane to both of its halves. */
INLINE u16v alpha_halves(u32v pixels);

INLINE u16v div255_halves(u16v value);
/* The high 16 bits of signed products. */
INLINE u16v multiply_high(u16v a, u16v b);
/* (from * (256 - weight) + to * weight + 128) >> 8, where all three are below 256. */
INLINE u16v interpolate(u16v from, u16v to, u16v weight);

INLINE u32v absolute(i32v value);
INLINE i32v minimum(i32v a, i32v b);
INLINE i32v maximum(i32v a, i32v b);

INLINE f32v float_min(f32v a, f32v b);
INLINE f32v float_max(f32v a, f32v b);
INLINE f32v float_divide(f32v a, f32v b);
INLINE f32v float_sqrt(f32v value);

/* a < b ? yes : no */
INLINE f32v choose_less(f32v a, f32v b, f32v yes, f32v no);
/* A bit for each lane in which a < b. */
INLINE unsigned less_bits(f32v a, f32v b);
