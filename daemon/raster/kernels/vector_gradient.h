#pragma once

#include "raster/kernels/vector_pixels.h"

INLINE f32v float_abs(f32v value) {
	return (f32v)((u32v)value & 0x7fffffff);
}

/* `mirror - value` where the condition holds. */
INLINE f32v mirror_where(i32v condition, f32v value, float mirror) {
	return (f32v)choose(condition, (u32v)(mirror - value), (u32v)value);
}

INLINE f32v angle_turns(f32v u, f32v v) {
	f32v along = float_abs(u), across = float_abs(v);
	f32v z = float_min(along, across) / float_max(float_max(along, across), splat_float(1e-30f));
	f32v z2 = z * z;
	f32v turns = mirror_where(across > along, ARCTANGENT_TURNS(z, z2), 0.25f);
	return mirror_where(v < 0, mirror_where(u < 0, turns, 0.5f), 1.0f);
}

INLINE f32v fraction(f32v value) {
	value = float_min(float_max(value, splat_float(-POSITION_MAX)), splat_float(POSITION_MAX));
	i32v whole = __builtin_convertvector(value, i32v);
	whole += __builtin_convertvector(whole, f32v) > value;
	return value - __builtin_convertvector(whole, f32v);
}

INLINE f32v gradient_position(const struct gradient_row *row, f32v x) {
	f32v position = row->u0 + x * row->du;
	if (row->type == PAINT_RADIAL) {
		position = float_sqrt(position * position + row->v0 * row->v0);
	} else if (row->type == PAINT_CONIC) {
		position = angle_turns(position, row->v0 + x * row->dv);
	}
	if (row->extend == EXTEND_REFLECT) {
		return 1.0f - float_abs(fraction(position * 0.5f) * 2.0f - 1.0f);
	}
	return row->extend == EXTEND_REPEAT ? fraction(position) : position;
}

/* A ramp segment, held in registers for as long as the positions stay inside it. */
struct ramp_lanes {
	f32v from, to, scale;
	struct channels base, delta;
};

INLINE struct channels spread_channels(const int16_t channels[4]) {
	uint32_t pairs[2];
	memcpy(pairs, channels, sizeof pairs);
	return (struct channels){(u16v)splat(pairs[0]), (u16v)splat(pairs[1])};
}

INLINE struct ramp_lanes spread_segment(const struct ramp_segment *segment) {
	return (struct ramp_lanes){splat_float(segment->from), splat_float(segment[1].from),
	                           splat_float(segment->scale), spread_channels(segment->base),
	                           spread_channels(segment->delta)};
}

INLINE i32v ramp_holds(const struct ramp_lanes *lanes, f32v position) {
	return (position >= lanes->from) & (position < lanes->to);
}

INLINE u32v ramp_color(const struct ramp_lanes *lanes, f32v position) {
	f32v distance = (position - lanes->from) * lanes->scale;
	u16v weight = both_halves((u32v) __builtin_convertvector(distance, i32v));
	u16v even = lanes->base.even + multiply_high(lanes->delta.even, weight);
	u16v odd = lanes->base.odd + multiply_high(lanes->delta.odd, weight);
	return (u32v)(even >> 6 | (odd << 2 & 0xff00));
}

/* For positions on both sides of a stop. It leaves `segment` at the last lane's. */
INLINE u32v ramp_color_mixed(const struct ramp_segment **segment, f32v position) {
	u32v color = {0};
	float positions[LANES];
	memcpy(positions, &position, sizeof positions);
	const struct ramp_segment *done = NULL;
	for (int lane = 0; lane < LANES; lane++) {
		*segment = ramp_find(*segment, positions[lane]);
		if (*segment != done) {
			done = *segment;
			struct ramp_lanes lanes = spread_segment(done);
			i32v held = ramp_holds(&lanes, position);
			f32v inside = (f32v)choose(held, (u32v)position, (u32v)lanes.from);
			color = choose(held, ramp_color(&lanes, inside), color);
		}
	}
	return color;
}

/*
 * Shades two vectors at a time, with one test for both, for as long as they stay inside the
 * segment. Each position is started a turn early, so that its square root overlaps other work.
 * Returns the number of pixels that it shaded.
 */
INLINE int shade_within(uint32_t *out, int width, int x, const struct gradient_row *row,
                        const struct ramp_lanes *lanes) {
	f32v columns = columns_from(x);
	f32v a = gradient_position(row, columns), b = gradient_position(row, columns += LANES);
	int i = 0;
	for (; i + 2 * LANES <= width &&
	       all_true((float_min(a, b) >= lanes->from) & (float_max(a, b) < lanes->to));
	     i += 2 * LANES) {
		f32v next_a = gradient_position(row, columns += LANES);
		store(out + i, ramp_color(lanes, a), LANES);
		f32v next_b = gradient_position(row, columns += LANES);
		store(out + i + LANES, ramp_color(lanes, b), LANES);
		a = next_a;
		b = next_b;
	}
	return i;
}

/* `row` comes by value, so that the compiler can fold its type and extend into the loop. */
INLINE void gradient_loop(uint32_t *out, int width, int x, struct gradient_row row) {
	const struct ramp_segment *segment =
		ramp_find(row.ramp, gradient_position(&row, columns_from(x))[0]);
	for (int i = 0; i < width;) {
		struct ramp_lanes lanes = spread_segment(segment);
		i += shade_within(out + i, width - i, x + i, &row, &lanes);
		for (bool held = true; held && i < width; i += LANES) {
			f32v position = gradient_position(&row, columns_from(x + i));
			held = all_true(ramp_holds(&lanes, position));
			store(out + i,
			      held ? ramp_color(&lanes, position) : ramp_color_mixed(&segment, position),
			      width - i);
		}
	}
}

INLINE struct gradient_row padded_as(struct gradient_row row, enum paint_type type) {
	row.type = type;
	row.extend = EXTEND_PAD;
	return row;
}

static TARGET void gradient(uint32_t *out, int width, int x, const struct gradient_row *row) {
	if (row->extend == EXTEND_PAD && row->type == PAINT_LINEAR) {
		gradient_loop(out, width, x, padded_as(*row, PAINT_LINEAR));
	} else if (row->extend == EXTEND_PAD && row->type == PAINT_RADIAL) {
		gradient_loop(out, width, x, padded_as(*row, PAINT_RADIAL));
	} else {
		gradient_loop(out, width, x, *row);
	}
}
