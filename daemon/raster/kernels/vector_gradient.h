#pragma once

#include "raster/gradient.h"
#include "raster/kernels/vector_pixels.h"

typedef double f64v __attribute__((vector_size(LANES * 8)));

/* A pixel in each lane: its column, and the u and v that its row starts with. */
struct gradient_cursor {
	f32v column, u, v;
};

/* A ramp segment in each lane. */
struct ramp_lanes {
	f32v start, end, scale;
	struct channels base, delta;
};

/* What a loop keeps in registers. */
struct gradient_lanes {
	const struct gradient_shader *shader;
	f32v ux, vx, repeats;
	enum extend extend;
	int segment_count;
	/*
	 * With `in_vectors`, the ramp's tables, and each vector looks its segments up afresh. Without,
	 * the segments that the last vector used, which are kept until a lane leaves its own.
	 */
	bool in_vectors;
	struct ramp_lanes ramp;
};

INLINE const uint32_t *ramp_words(const struct gradient_shader *shader, enum ramp_field field) {
	return &ramp_table(shader, field)->channels;
}

/* `long_rows` says that lanes will seldom leave their segments. */
INLINE struct gradient_lanes gradient_load(const struct gradient_shader *shader, bool long_rows) {
	int count = shader->segment_count;
	struct gradient_lanes lanes = {
		.shader = shader,
		.ux = splat_float(shader->ux),
		.vx = splat_float(shader->vx),
		.repeats = splat_float(shader->repeats),
		.extend = shader->extend,
		.segment_count = count,
		.in_vectors = LANES > 4 && count <= LANES && !long_rows,
	};
	if (lanes.in_vectors) {
		lanes.ramp = (struct ramp_lanes){
			.start = (f32v)load(ramp_words(shader, RAMP_START), count),
			.scale = (f32v)load(ramp_words(shader, RAMP_SCALE), count),
			.base = {(u16v)load(ramp_words(shader, RAMP_BASE_BLUE_RED), count),
		             (u16v)load(ramp_words(shader, RAMP_BASE_GREEN_ALPHA), count)},
			.delta = {(u16v)load(ramp_words(shader, RAMP_DELTA_BLUE_RED), count),
		              (u16v)load(ramp_words(shader, RAMP_DELTA_GREEN_ALPHA), count)},
		};
	}
	return lanes;
}

INLINE struct gradient_cursor gradient_start(const struct gradient_shader *shader,
                                             enum paint_type type, i32v x, i32v y) {
	f64v rows = __builtin_convertvector(y, f64v), u = shader->u0 + rows * shader->uy;
	if (type == PAINT_LINEAR && gradient_wraps_rows(shader)) {
		u -= __builtin_convertvector(2 * __builtin_convertvector(u * 0.5, i32v), f64v);
	}
	if (type == PAINT_LINEAR && shader->sheared) {
		x += __builtin_convertvector(rows * shader->shear + copysign(0.5, shader->shear), i32v);
	}
	return (struct gradient_cursor){to_float(x - shader->first_column),
	                                __builtin_convertvector(u, f32v),
	                                __builtin_convertvector(shader->v0 + rows * shader->vy, f32v)};
}

INLINE f32v angle_turns(f32v u, f32v v) {
	f32v along = float_abs(u), across = float_abs(v), zero = {0};
	f32v z = float_divide(float_min(along, across),
	                      float_max(float_max(along, across), splat_float(1e-30f)));
	f32v z2 = z * z, turns = ARCTANGENT_TURNS(z, z2);
	turns = choose_less(along, across, 0.25f - turns, turns);
	turns = choose_less(u, zero, 0.5f - turns, turns);
	return choose_less(v, zero, 1.0f - turns, turns);
}

INLINE f32v fraction(f32v value) {
	value = float_clamp(value, splat_float(-POSITION_MAX), splat_float(POSITION_MAX));
	f32v whole = to_float(to_int(value));
	return value - choose_less(value, whole, whole - 1, whole);
}

INLINE f32v gradient_position(const struct gradient_lanes *lanes, enum paint_type type,
                              struct gradient_cursor at) {
	f32v position = at.u + at.column * lanes->ux;
	if (type == PAINT_RADIAL) {
		position = float_sqrt(position * position + at.v * at.v);
	} else if (type == PAINT_CONIC) {
		position = angle_turns(position, at.v + at.column * lanes->vx) * lanes->repeats;
	}
	if (lanes->extend == EXTEND_PAD) {
		return position;
	}
	return lanes->extend == EXTEND_REPEAT
	           ? fraction(position)
	           : 1.0f - float_abs(fraction(position * 0.5f) * 2.0f - 1.0f);
}

/* The index of each position's segment. Every ramp has at least three. */
INLINE u32v ramp_find(const struct gradient_lanes *lanes, f32v position) {
	const union ramp_entry *starts = lanes->shader->ramp + RAMP_START * lanes->segment_count;
	f32v index = choose_less(position, splat_float(0), (f32v)splat(0), (f32v)splat(1));
	int i = 2;
	do {
		index = choose_less(position, splat_float(starts[i].real), index, (f32v)splat(i));
	} while (++i < lanes->segment_count);
	return (u32v)index;
}

INLINE struct ramp_lanes ramp_permute(const struct ramp_lanes *tables, u32v index) {
	return (struct ramp_lanes){
		.start = (f32v)permute((u32v)tables->start, index),
		.scale = (f32v)permute((u32v)tables->scale, index),
		.base = {(u16v)permute((u32v)tables->base.even, index),
	             (u16v)permute((u32v)tables->base.odd, index)},
		.delta = {(u16v)permute((u32v)tables->delta.even, index),
	              (u16v)permute((u32v)tables->delta.odd, index)},
	};
}

INLINE u32v table_lookup(const uint32_t *table, int count, u32v index) {
	return LANES > 4 && count <= LANES ? permute(load(table, count), index) : gather(table, index);
}

INLINE struct ramp_lanes ramp_gather(const struct gradient_shader *shader, u32v index) {
	int count = shader->segment_count;
	return (struct ramp_lanes){
		.start = (f32v)table_lookup(ramp_words(shader, RAMP_START), count, index),
		.end = (f32v)table_lookup(ramp_words(shader, RAMP_START) + 1, count, index),
		.scale = (f32v)table_lookup(ramp_words(shader, RAMP_SCALE), count, index),
		.base = {(u16v)table_lookup(ramp_words(shader, RAMP_BASE_BLUE_RED), count, index),
	             (u16v)table_lookup(ramp_words(shader, RAMP_BASE_GREEN_ALPHA), count, index)},
		.delta = {(u16v)table_lookup(ramp_words(shader, RAMP_DELTA_BLUE_RED), count, index),
	              (u16v)table_lookup(ramp_words(shader, RAMP_DELTA_GREEN_ALPHA), count, index)},
	};
}

INLINE u32v ramp_color(struct ramp_lanes ramp, f32v position) {
	u16v weight = both_halves((u32v)to_int((position - ramp.start) * ramp.scale));
	u16v even = ramp.base.even + multiply_high(ramp.delta.even, weight);
	u16v odd = ramp.base.odd + multiply_high(ramp.delta.odd, weight);
	return (u32v)(even >> 6 | (odd << 2 & 0xff00));
}

/* Premultiplied. */
INLINE u32v gradient_color(struct gradient_lanes *lanes, f32v position) {
	if (lanes->in_vectors) {
		return ramp_color(ramp_permute(&lanes->ramp, ramp_find(lanes, position)), position);
	}
	unsigned held = less_bits(position, lanes->ramp.end) & ~less_bits(position, lanes->ramp.start);
	if (__builtin_expect(held != (1u << LANES) - 1, false)) {
		lanes->ramp = ramp_gather(lanes->shader, ramp_find(lanes, position));
	}
	return ramp_color(lanes->ramp, position);
}
