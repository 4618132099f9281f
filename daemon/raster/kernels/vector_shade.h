#pragma once

/*
 * Coverage, paint and blending in one pass. There are two loops, one over a box and one over quads,
 * and each is inlined once for every kind of source.
 */

#include "raster/kernels/vector_gradient.h"
#include "raster/kernels/vector_texture.h"

/* In a gradient's row of this many pixels, few vectors cross a stop. */
#define LONG_ROW_COLUMNS 512

enum source_kind {
	SOURCE_SOLID = PAINT_SOLID,
	SOURCE_LINEAR = PAINT_LINEAR,
	SOURCE_RADIAL = PAINT_RADIAL,
	SOURCE_CONIC = PAINT_CONIC,
	SOURCE_TEXTURE = PAINT_BITMAP,
	/* For boxes alone: upright textures, at their own size or another. */
	SOURCE_SHIFTED,
	SOURCE_SCALED,
};

struct source {
	enum source_kind kind;
	struct gradient_lanes gradient;
	struct texture_lanes texture;
};

/* Where each lane's pixel lies in the source. Only the part for its kind is ever computed. */
struct cursor {
	struct gradient_cursor gradient;
	struct texture_cursor texture;
	/*
	 * The place on a gradient's ramp, which only cursor_step sets. It is found a vector ahead, so
	 * that its square root is under way while the vector before it is blended.
	 */
	f32v position;
};

INLINE bool is_gradient(enum source_kind kind) {
	return kind >= SOURCE_LINEAR && kind <= SOURCE_CONIC;
}

INLINE struct source source_load(const struct shader *shader, enum source_kind kind,
                                 bool long_rows) {
	struct source source = {kind};
	if (is_gradient(kind)) {
		source.gradient = gradient_load((const struct gradient_shader *)shader, long_rows);
	} else if (kind != SOURCE_SOLID) {
		source.texture = texture_load((const struct texture_shader *)shader);
	}
	return source;
}

INLINE struct cursor cursor_start(const struct source *source, i32v x, i32v y) {
	struct cursor cursor = {0};
	if (is_gradient(source->kind)) {
		cursor.gradient =
			gradient_start(source->gradient.shader, (enum paint_type)source->kind, x, y);
	} else if (source->kind == SOURCE_TEXTURE) {
		cursor.texture = texture_start(&source->texture.shader, x, y);
	}
	return cursor;
}

/* Lane `first` in every lane; or with `by_quads`, it and those after it in four lanes each. */
INLINE u32v spread(u32v value, int first, bool by_quads) {
	if (LANES == QUAD_COLUMNS) {
		return splat(value[first]);
	}
	return permute(value, by_quads ? (u32v)(lane_numbers() / QUAD_COLUMNS + first) : splat(first));
}

INLINE struct cursor cursor_spread(const struct cursor *cursor, int first, bool by_quads) {
	const struct gradient_cursor *gradient = &cursor->gradient;
	const struct texture_cursor *texture = &cursor->texture;
	return (struct cursor){
		{(f32v)spread((u32v)gradient->column, first, by_quads),
	     (f32v)spread((u32v)gradient->u, first, by_quads),
	     (f32v)spread((u32v)gradient->v, first, by_quads)},
		{{spread(texture->u.high, first, by_quads), spread(texture->u.low, first, by_quads)},
	     {spread(texture->v.high, first, by_quads), spread(texture->v.low, first, by_quads)}},
	};
}

INLINE struct cursor cursor_step(const struct source *source, struct cursor cursor, i32v columns) {
	cursor.gradient.column += to_float(columns);
	if (is_gradient(source->kind)) {
		cursor.position =
			gradient_position(&source->gradient, (enum paint_type)source->kind, cursor.gradient);
	}
	cursor.texture = texture_step(&source->texture.shader, cursor.texture, (u32v)columns);
	return cursor;
}

/* Premultiplied. */
INLINE u32v source_color(struct source *source, struct cursor at) {
	return is_gradient(source->kind) ? gradient_color(&source->gradient, at.position)
	                                 : texture_color(&source->texture, at.texture);
}

enum blend_mode {
	BLEND_REPLACE,
	BLEND_OVER,
	BLEND_WEIGHTED,
	BLEND_MASKED,
};

/* A row of a box, on its way from left to right. */
struct span {
	uint32_t *pixels;
	const uint8_t *mask;
	struct cursor cursor;
	struct texture_row texture_row;
};

INLINE void shade_vector(struct source *source, struct span *span, int offset, int count,
                         enum blend_mode mode, uint32_t alpha) {
	u32v color = source->kind < SOURCE_SHIFTED
	                 ? source_color(source, span->cursor)
	                 : texture_row_color(&source->texture, &span->texture_row, count,
	                                     source->kind == SOURCE_SCALED);
	span->cursor = cursor_step(source, span->cursor, (i32v)splat(count));
	uint32_t *to = span->pixels + offset;
	if (mode == BLEND_OVER) {
		color = blend_over(load(to, count), color);
	} else if (mode != BLEND_REPLACE) {
		u16v weight = mode == BLEND_MASKED
		                  ? scale_coverage(load_bytes(span->mask + offset), alpha, alpha == 255)
		                  : splat_half(alpha);
		color = blend_weighted(load(to, count), color, weight);
	}
	store(to, color, count);
}

INLINE void shade_span(struct source *source, struct span *span, int width, enum blend_mode mode,
                       uint32_t alpha) {
	int head = columns_to_alignment(span->pixels, width);
	for (int x = 0, part = head ? head : width < LANES ? width : 0;; part = width - x) {
		if (part) {
			shade_vector(source, span, x, MIN(part, LANES - 1), mode, alpha);
			x += part;
		}
		if (x == width) {
			return;
		}
		for (; x + LANES <= width; x += LANES) {
			shade_vector(source, span, x, LANES, mode, alpha);
		}
	}
}

INLINE void shade_box(const struct surface *surface, const struct shader *shader, uint32_t alpha,
                      struct mask mask, enum source_kind kind) {
	const struct surface to = *surface;
	int width = box_width(to.area), height = box_height(to.area);
	enum blend_mode mode = mask.bytes       ? BLEND_MASKED
	                       : alpha < 255    ? BLEND_WEIGHTED
	                       : shader->opaque ? BLEND_REPLACE
	                                        : BLEND_OVER;
	struct source source = source_load(shader, kind, width >= LONG_ROW_COLUMNS);
	for (int first = 0; first < height; first += LANES) {
		struct cursor starts =
			cursor_start(&source, (i32v)splat(to.area.x0), lane_numbers() + (to.area.y0 + first));
		for (int y = first; y < MIN(first + LANES, height); y++) {
			struct span span = {
				to.pixels + y * to.stride_pixels,
				mode == BLEND_MASKED ? mask.bytes + y * mask.stride_bytes : NULL,
				cursor_step(&source, cursor_spread(&starts, y - first, false), lane_numbers()),
			};
			if (kind >= SOURCE_SHIFTED) {
				span.texture_row = texture_row_start(&source.texture, to.area.x0, to.area.y0 + y);
			}
			/*
			 * Both branches paint alike. The first is the usual full-screen gradient, and the test
			 * lets the compiler leave these choices out of its loop.
			 */
			if (is_gradient(kind) && mode == BLEND_REPLACE && !source.gradient.in_vectors &&
			    source.gradient.extend == EXTEND_PAD) {
				shade_span(&source, &span, width, BLEND_REPLACE, 255);
			} else {
				shade_span(&source, &span, width, mode, alpha);
			}
		}
	}
}

static TARGET void shade(const struct surface *to, const struct shader *shader, uint32_t alpha,
                         struct mask mask) {
	const struct texture_shader *texture = (const struct texture_shader *)shader;
	if (shader->type == PAINT_LINEAR) {
		shade_box(to, shader, alpha, mask, SOURCE_LINEAR);
	} else if (shader->type == PAINT_RADIAL) {
		shade_box(to, shader, alpha, mask, SOURCE_RADIAL);
	} else if (shader->type == PAINT_CONIC) {
		shade_box(to, shader, alpha, mask, SOURCE_CONIC);
	} else if (!texture_is_upright(texture)) {
		shade_box(to, shader, alpha, mask, SOURCE_TEXTURE);
	} else if (texture->ux == TEXEL_ONE) {
		shade_box(to, shader, alpha, mask, SOURCE_SHIFTED);
	} else {
		shade_box(to, shader, alpha, mask, SOURCE_SCALED);
	}
}

/* Fills the last vector with copies of the last quad, which all load and store the same pixels. */
INLINE int pad_quads(struct quads *quads) {
	int count = quads->count;
	store(quads->places + count, splat(quads->places[count - 1]), LANES);
	store(quads->coverages + count, splat(quads->coverages[count - 1]), LANES);
	return count;
}

INLINE void shade_quads_loop(const struct surface *surface, const struct shader *shader,
                             struct quads *quads, enum source_kind kind) {
	const struct surface to = *surface;
	uint32_t color = shader->color, alpha = color >> 24;
	struct source source = source_load(shader, kind, false);
	for (int first = 0, count = pad_quads(quads); first < count; first += LANES) {
		i32v places = (i32v)load(quads->places + first, LANES);
		struct cursor starts =
			cursor_start(&source, (places & 0xffff) + to.area.x0, (places >> 16) + to.area.y0);
		for (int quad = first; quad < MIN(first + LANES, count); quad += VECTOR_QUADS) {
			uint32_t *pixels[VECTOR_QUADS];
#pragma GCC unroll 4
			for (int i = 0; i < VECTOR_QUADS; i++) {
				uint32_t place = quads->places[quad + i];
				pixels[i] = to.pixels + (place >> 16) * to.stride_pixels + (place & 0xffff);
			}
			u32v below = load_quads(pixels);
			u16v weight = scale_coverage(load_bytes((const uint8_t *)(quads->coverages + quad)),
			                             alpha, is_gradient(kind));
			if (kind == SOURCE_SOLID) {
				store_quads(pixels, mix(below, split_color(color), weight, weight));
				continue;
			}
			struct cursor at = cursor_step(&source, cursor_spread(&starts, quad - first, true),
			                               lane_numbers() % QUAD_COLUMNS);
			store_quads(pixels, blend_weighted(below, source_color(&source, at), weight));
		}
	}
}

static TARGET void shade_quads(const struct surface *to, const struct shader *shader,
                               struct quads *quads) {
	if (shader->type == PAINT_SOLID) {
		shade_quads_loop(to, shader, quads, SOURCE_SOLID);
	} else if (shader->type == PAINT_LINEAR) {
		shade_quads_loop(to, shader, quads, SOURCE_LINEAR);
	} else if (shader->type == PAINT_RADIAL) {
		shade_quads_loop(to, shader, quads, SOURCE_RADIAL);
	} else if (shader->type == PAINT_CONIC) {
		shade_quads_loop(to, shader, quads, SOURCE_CONIC);
	} else {
		shade_quads_loop(to, shader, quads, SOURCE_TEXTURE);
	}
}
