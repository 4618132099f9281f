#pragma once

/*
 * A gradient takes two passes over a block of pixels: one finds their positions along the ramp,
 * and one their colours. In a single loop, each vector would wait for its own square root.
 */

#include "raster/gradient.h"
#include "raster/kernels/vector_pixels.h"

#define POSITION_VECTORS (1024 / LANES)
/* In a row of this many pixels, few vectors cross a stop. With four lanes, finding out costs more
 * than it saves. */
#define LONG_ROW_COLUMNS 512

typedef double f64v __attribute__((vector_size(LANES * 8)));

/* Exact up to 2^24. At -O0, GCC 12 crashes on the direct conversion of sixteen lanes. */
#define to_double(value) __builtin_convertvector(to_float(value), f64v)

/* A pixel in each lane: its column, and the u and v that its row starts with. */
struct gradient_cursor {
	f32v column, u, v;
};

INLINE struct gradient_cursor gradient_start(const struct gradient_shader *shader,
                                             enum paint_type type, i32v x, i32v y) {
	f64v rows = to_double(y), u = shader->u0 + rows * shader->uy;
	if (type == PAINT_LINEAR && gradient_wraps_rows(shader)) {
		u -= to_double(2 * __builtin_convertvector(u * 0.5, i32v));
	}
	if (type == PAINT_LINEAR && shader->sheared) {
		x += __builtin_convertvector(rows * shader->shear + copysign(0.5, shader->shear), i32v);
	}
	return (struct gradient_cursor){to_float(x - shader->first_column),
	                                __builtin_convertvector(u, f32v),
	                                __builtin_convertvector(shader->v0 + rows * shader->vy, f32v)};
}

/* `value` with its sign turned over in the lanes where that of `sign` is set. */
INLINE f32v flip_sign(f32v value, f32v sign) {
	return (f32v)((u32v)value ^ ((u32v)sign & 0x80000000));
}

INLINE f32v angle_turns(f32v u, f32v v) {
	f32v along = float_abs(u), across = float_abs(v);
	f32v z = float_divide(across - along, float_max(across + along, splat_float(1e-30f)));
	f32v z2 = z * z, to_vertical = 0.125f - ARCTANGENT_TURNS(z, z2);
	return 0.5f - flip_sign(0.25f + flip_sign(to_vertical, u), v);
}

INLINE f32v gradient_position(const struct gradient_shader *shader, enum paint_type type,
                              struct gradient_cursor at) {
	f32v position = at.u + at.column * shader->ux;
	if (type == PAINT_RADIAL) {
		return float_sqrt(position * position + at.v * at.v);
	}
	return type == PAINT_CONIC
	           ? angle_turns(position, at.v + at.column * shader->vx) * shader->repeats
	           : position;
}

/* The pixels that it is for are asked for now, and arrive while this pass works. */
INLINE f32v position_after(const struct gradient_shader *shader, enum paint_type type,
                           struct gradient_cursor start, int columns, const uint32_t *pixels) {
	__builtin_prefetch(pixels + columns);
	start.column += (float)columns;
	return gradient_position(shader, type, start);
}

/* Each row of the box takes whole vectors. */
INLINE void locate_box(f32v *restrict positions, const struct gradient_shader *restrict shader,
                       const struct surface *to, enum paint_type type) {
	const struct box box = to->area;
	for (int first = box.y0; first < box.y1; first += LANES) {
		struct gradient_cursor starts =
			gradient_start(shader, type, (i32v)splat(box.x0), lane_numbers() + first);
		for (int row = 0; row < MIN(box.y1 - first, LANES); row++) {
			struct gradient_cursor at = {count_from(0) + starts.column[row],
			                             splat_float(starts.u[row]), splat_float(starts.v[row])};
			const uint32_t *pixels = surface_at(to, box.x0, first + row);
			int x = 0;
			IN_GROUPS(x, box_width(box), LANES, position_after(shader, type, at, x, pixels),
			          *positions++ = result);
		}
	}
}

INLINE void locate_quads(f32v *restrict positions, const struct gradient_shader *shader,
                         struct box area, const struct quads *quads, enum paint_type type) {
	for (int first = 0; first < quads->count; first += LANES) {
		struct pair places = load_places(quads, first, area);
		struct gradient_cursor starts =
			gradient_start(shader, type, (i32v)places.first, (i32v)places.second);
#pragma GCC unroll 4
		for (int i = 0; i < QUAD_COLUMNS; i++) {
			struct gradient_cursor at = {
				(f32v)spread((u32v)starts.column, i) + to_float(lane_numbers() % QUAD_COLUMNS),
				(f32v)spread((u32v)starts.u, i), (f32v)spread((u32v)starts.v, i)};
			*positions++ = gradient_position(shader, type, at);
		}
	}
}

INLINE f32v fraction(f32v value) {
	value = float_clamp(value, splat_float(-POSITION_MAX), splat_float(POSITION_MAX));
	f32v whole = to_float(to_int(value));
	return value - choose_less(value, whole, whole - 1, whole);
}

INLINE void extend_positions(f32v *positions, int count, enum extend extend) {
	int i = 0;
	if (extend == EXTEND_REPEAT) {
		IN_GROUPS(i, count, 1, fraction(positions[i]), positions[i] = result);
	} else if (extend == EXTEND_REFLECT) {
		IN_GROUPS(i, count, 1, 1.0f - float_abs(fraction(positions[i] * 0.5f) * 2.0f - 1.0f),
		          positions[i] = result);
	}
}

/* A ramp segment in each lane. */
struct ramp_lanes {
	u32v fields[RAMP_FIELDS];
};

/* Premultiplied. */
INLINE u32v ramp_color(const struct ramp_lanes *ramp, f32v position) {
	const u32v *fields = ramp->fields;
	u16v weight =
		both_halves((u32v)to_int((position - (f32v)fields[RAMP_START]) * (f32v)fields[RAMP_SCALE]));
	u16v even =
		(u16v)fields[RAMP_BASE_BLUE_RED] + multiply_high((u16v)fields[RAMP_DELTA_BLUE_RED], weight);
	u16v odd = (u16v)fields[RAMP_BASE_GREEN_ALPHA] +
	           multiply_high((u16v)fields[RAMP_DELTA_GREEN_ALPHA], weight);
	return (u32v)(even >> 6 | (odd << 2 & 0xff00));
}

/* The index of each position's segment, if there are no more than `count`. */
INLINE u32v ramp_find(const struct gradient_shader *shader, f32v position, int count) {
	i32v index = {0};
#pragma GCC unroll 3
	for (int i = 1; i < count; i++) {
		index -= position >= ramp_table(shader, RAMP_START)[i].real;
	}
	return (u32v)index;
}

#define FOR_EACH_FIELD _Pragma("GCC unroll 6") for (int field = 0; field < RAMP_FIELDS; field++)

/* The tables of a ramp of up to `segments`, which fit in a quad each, and stay in registers. */
INLINE u32v look_up_color(const struct ramp_lanes *tables, const struct gradient_shader *shader,
                          f32v position, int segments) {
	position = float_clamp(position, splat_float(shader->low), splat_float(shader->high));
	u32v index = ramp_find(shader, position, segments);
	struct ramp_lanes ramp;
	FOR_EACH_FIELD {
		ramp.fields[field] = segments > 1 ? quad_lookup(tables->fields[field], index)
		                                  : spread(tables->fields[field], 0);
	}
	return ramp_color(&ramp, position);
}

INLINE void color_by_lookup(uint32_t *restrict colors, const f32v *positions, int count,
                            const struct gradient_shader *restrict shader, int segments) {
	struct ramp_lanes tables;
	FOR_EACH_FIELD {
		tables.fields[field] = load_quad_table(&ramp_table(shader, field)->channels);
	}
	int i = 0;
	IN_GROUPS(i, count, 1, look_up_color(&tables, shader, positions[i], segments),
	          store(colors + i * LANES, result, LANES));
}

INLINE u32v ramp_gather(const struct gradient_shader *shader, const union ramp_entry *table,
                        u32v index) {
	if (LANES > 4 && shader->segment_count <= LANES) {
		return permute(load(&table->channels, shader->segment_count), index);
	}
	return gather(&table->channels, index);
}

/* The segments that one vector used are kept, until a lane leaves its own. */
INLINE void color_by_held_segments(uint32_t *restrict colors, const f32v *positions, int count,
                                   const struct gradient_shader *shader) {
	struct ramp_lanes ramp = {0};
	f32v low = splat_float(shader->low), high = splat_float(shader->high), end = low;
	for (int i = 0; i < count; i++, colors += LANES) {
		f32v position = float_clamp(positions[i], low, high);
		unsigned held =
			less_bits(position, end) & ~less_bits(position, (f32v)ramp.fields[RAMP_START]);
		if (__builtin_expect(held != (1u << LANES) - 1, false)) {
			u32v index = ramp_find(shader, position, shader->segment_count);
			FOR_EACH_FIELD {
				ramp.fields[field] = ramp_gather(shader, ramp_table(shader, field), index);
			}
			end = (f32v)ramp_gather(shader, ramp_table(shader, RAMP_START) + 1, index);
		}
		store(colors, ramp_color(&ramp, position), LANES);
	}
}

/* `count` is of vectors, which lie in rows of `width` pixels. */
static TARGET void color_positions(uint32_t *colors, f32v *positions, int count, int width,
                                   const struct gradient_shader *shader) {
	extend_positions(positions, count, shader->extend);
	if (shader->segment_count == 1) {
		color_by_lookup(colors, positions, count, shader, 1);
	} else if (!HAS_QUAD_LOOKUP || shader->segment_count > QUAD_COLUMNS ||
	           (LANES > 4 && width >= LONG_ROW_COLUMNS)) {
		color_by_held_segments(colors, positions, count, shader);
	} else if (shader->segment_count == 2) {
		color_by_lookup(colors, positions, count, shader, 2);
	} else {
		color_by_lookup(colors, positions, count, shader, QUAD_COLUMNS);
	}
}

INLINE void sample_gradient_block(const struct surface *to, const struct gradient_shader *shader) {
	f32v positions[POSITION_VECTORS];
	if (shader->base.type == PAINT_LINEAR) {
		locate_box(positions, shader, to, PAINT_LINEAR);
	} else if (shader->base.type == PAINT_RADIAL) {
		locate_box(positions, shader, to, PAINT_RADIAL);
	} else {
		locate_box(positions, shader, to, PAINT_CONIC);
	}
	int width = box_width(to->area), height = box_height(to->area);
	size_t vectors = count_vectors(width);
	if (width % LANES == 0 && (height == 1 || to->stride_pixels == (size_t)width)) {
		color_positions(to->pixels, positions, vectors * height, width, shader);
		return;
	}
	uint32_t colors[POSITION_VECTORS * LANES];
	color_positions(colors, positions, vectors * height, width, shader);
	copy(to, colors, vectors * LANES);
}

static TARGET void sample_gradient(const struct surface *to, const struct gradient_shader *shader) {
	int vectors = MIN(count_vectors(box_width(to->area)), POSITION_VECTORS);
	int width = vectors * LANES, height = POSITION_VECTORS / vectors;
	for (int y = to->area.y0; y < to->area.y1; y += height) {
		for (int x = to->area.x0; x < to->area.x1; x += width) {
			struct surface block = surface_window(to, (struct box){x, y, x + width, y + height});
			sample_gradient_block(&block, shader);
		}
	}
}

static TARGET void sample_gradient_quads(uint32_t *colors, const struct gradient_shader *shader,
                                         struct box area, const struct quads *quads) {
	f32v positions[MAX_QUADS / VECTOR_QUADS];
	if (shader->base.type == PAINT_LINEAR) {
		locate_quads(positions, shader, area, quads, PAINT_LINEAR);
	} else if (shader->base.type == PAINT_RADIAL) {
		locate_quads(positions, shader, area, quads, PAINT_RADIAL);
	} else {
		locate_quads(positions, shader, area, quads, PAINT_CONIC);
	}
	color_positions(colors, positions, count_vectors(quads->count * QUAD_COLUMNS), QUAD_COLUMNS,
	                shader);
}
