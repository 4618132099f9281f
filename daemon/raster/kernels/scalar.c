/* The kernels a pixel at a time: the definition that the vector sets must match. */

#include <string.h>

#include "raster/gradient.h"
#include "raster/kernels/set.h"
#include "raster/texture.h"

static uint32_t channel(uint32_t pixel, int shift) {
	return pixel >> shift & 0xff;
}

/* source * weight + below * (255 - alpha), with one rounding for each channel. */
static uint32_t mix(uint32_t below, uint32_t source, uint32_t weight, uint32_t alpha) {
	const uint32_t pair = 0x00ff00ff;
	uint32_t even = (source & pair) * weight + (below & pair) * (255 - alpha);
	uint32_t green = channel(source, 8) * weight + channel(below, 8) * (255 - alpha);
	return 0xff000000 | div255(even >> 16) << 16 | div255(green) << 8 | div255(even & 0xffff);
}

static void blend(uint32_t *pixel, uint32_t color, uint32_t alpha) {
	if (alpha == 255) {
		*pixel = 0xff000000 | color;
	} else if (alpha) {
		*pixel = mix(*pixel, color, alpha, alpha);
	}
}

static void fill(const struct surface *to, uint32_t color) {
	int width = box_width(to->area);
	for (int y = to->area.y0; y < to->area.y1; y++) {
		uint32_t *row = surface_at(to, to->area.x0, y);
		for (int i = 0; i < width; i++) {
			blend(&row[i], color, color >> 24);
		}
	}
}

static void fill_mask(const struct surface *to, uint32_t color, struct mask mask) {
	int width = box_width(to->area);
	for (int y = 0; y < box_height(to->area); y++) {
		uint32_t *row = to->pixels + y * to->stride_pixels;
		for (int i = 0; i < width; i++) {
			blend(&row[i], color, div255(mask.bytes[y * mask.stride_bytes + i] * (color >> 24)));
		}
	}
}

static uint32_t rounded_alpha(const struct rounded *shape, float x, float y, float full) {
	float beyond_x = MAX(shape->left - x, x - shape->right);
	float beyond_y = MAX(shape->top - y, y - shape->bottom);
	float dx = MAX(beyond_x, 0.0f), dy = MAX(beyond_y, 0.0f);
	float distance = sqrtf(dx * dx + dy * dy) + MIN(MAX(beyond_x, beyond_y), 0.0f);
	float coverage = CLAMP((shape->reach - distance) * shape->gain, 0.0f, 1.0f);
	return (uint32_t)((shape->squared ? coverage * coverage : coverage) * full + 0.5f);
}

static void fill_rounded(const struct surface *to, uint32_t color, const struct rounded *shape) {
	for (int y = to->area.y0; y < to->area.y1; y++) {
		for (int x = to->area.x0; x < to->area.x1; x++) {
			blend(surface_at(to, x, y), color, rounded_alpha(shape, x, y, color >> 24));
		}
	}
}

static void mask_rounded(uint8_t *mask, struct box box, const struct rounded *shape) {
	for (int y = box.y0; y < box.y1; y++) {
		for (int x = box.x0; x < box.x1; x++) {
			*mask++ = rounded_alpha(shape, x, y, 255);
		}
	}
}

/* The part of an edge that lies in one row. `height` and `steepness` have its sign, in cells. */
struct row_piece {
	float left, right, height, steepness;
};

/* The area between the piece and a border at x, as far as the piece reaches. */
static float triangle_area(const struct row_piece *piece, float x) {
	float width = CLAMP(x, piece->left, piece->right) - piece->left;
	return width * width * piece->steepness;
}

static void add_piece(const struct cell_band *band, int y, const struct row_piece *piece) {
	struct box area = band->area;
	if (piece->left >= area.x1) {
		return;
	}
	int first = (int)MAX(piece->left, area.x0);
	float right = CLAMP(piece->right, area.x0, area.x1 - 1);
	int last = (int)right + (right > (int)right);
	uint32_t *cell = band->cells + (first - area.x0) * BAND_ROWS + (y - area.y0), covered = 0;
	for (int column = first; column <= last; column++, cell += BAND_ROWS) {
		float x = column, next = x + 1;
		uint32_t coverage =
			(int32_t)((triangle_area(piece, next) - triangle_area(piece, x)) +
		              (MAX(next, piece->right) - MAX(x, piece->right)) * piece->height);
		*cell += coverage - covered;
		covered = coverage;
	}
	cells_mark(band->marks, first - area.x0, last - area.x0);
}

static void add_edge(const struct cell_band *band, struct subpoint top, struct subpoint bottom,
                     float full) {
	int first = MAX(top.y >> 8, band->area.y0), end = MIN((bottom.y + 255) >> 8, band->area.y1);
	if (first >= end) {
		return;
	}
	const float unit = 1.0f / SUBPIXELS;
	float x = top.x * unit, y = top.y * unit;
	float width = (bottom.x - top.x) * unit, height = (bottom.y - top.y) * unit;
	float slope = width / height;
	float steepness = MIN(height / MAX(fabsf(width), 1e-9f), MAX_STEEPNESS) * (full * 0.5f);
	for (int row = first; row < end; row++) {
		float from = CLAMP(row - y, 0, height), to = CLAMP(row + 1 - y, 0, height);
		float a = x + from * slope, b = x + to * slope;
		add_piece(band, row,
		          &(struct row_piece){MIN(a, b), MAX(a, b), (to - from) * full, steepness});
	}
}

static void add_edges(const struct cell_band *band, const struct edge *edges, size_t count) {
	for (const struct edge *edge = edges; edge < edges + count; edge++) {
		if (edge->from.y < edge->to.y) {
			add_edge(band, edge->from, edge->to, CELL_FULL);
		} else {
			add_edge(band, edge->to, edge->from, -CELL_FULL);
		}
	}
}

static bool sweep(struct cell_band *band, int column, int width, uint32_t place,
                  struct quads *quads) {
	for (int x = 0; x < width; x += QUAD_COLUMNS) {
		for (uint32_t row = 0; row < BAND_ROWS; row++) {
			uint32_t *cell = band->cells + (column + x) * BAND_ROWS + row, coverages = 0;
			for (int i = 0; i < QUAD_COLUMNS; i++, cell += BAND_ROWS) {
				coverages |= cells_coverage(band->sums[row] += *cell, band->even_odd) << 8 * i;
				*cell = 0;
			}
			quads->places[quads->count] = place + x + (row << 16);
			quads->coverages[quads->count] = coverages;
			quads->count += coverages != 0;
		}
	}
	uint32_t any = 0;
	for (int row = 0; row < BAND_ROWS; row++) {
		any |= band->sums[row];
	}
	return any;
}

/* From the u axis towards the v axis. The arctangent is that of the angle to a diagonal. */
static float angle_turns(float u, float v) {
	float along = fabsf(u), across = fabsf(v);
	float z = (across - along) / MAX(across + along, 1e-30f), z2 = z * z;
	float to_vertical = 0.125f - ARCTANGENT_TURNS(z, z2);
	float to_half_turn = 0.25f + (signbit(u) ? -to_vertical : to_vertical);
	return 0.5f - (signbit(v) ? -to_half_turn : to_half_turn);
}

static float fraction(float value) {
	value = CLAMP(value, -POSITION_MAX, POSITION_MAX);
	return value - floorf(value);
}

static float gradient_position(const struct gradient_shader *shader, float u, float v, float x) {
	float position = u + x * shader->ux;
	if (shader->base.type == PAINT_RADIAL) {
		position = sqrtf(position * position + v * v);
	} else if (shader->base.type == PAINT_CONIC) {
		position = angle_turns(position, v + x * shader->vx) * shader->repeats;
	}
	if (shader->extend == EXTEND_REFLECT) {
		return 1.0f - fabsf(fraction(position * 0.5f) * 2.0f - 1.0f);
	}
	return shader->extend == EXTEND_REPEAT ? fraction(position) : position;
}

/* Two channels, in the low bytes of the result's halves. */
static uint32_t ramp_channels(const struct gradient_shader *shader, int segment, int pair,
                              int32_t weight) {
	uint32_t base = ramp_table(shader, RAMP_BASE_BLUE_RED + pair)[segment].channels;
	uint32_t delta = ramp_table(shader, RAMP_DELTA_BLUE_RED + pair)[segment].channels;
	uint32_t low = (base & 0xffff) + ((int16_t)delta * weight >> 16);
	uint32_t high = (base >> 16) + ((int16_t)(delta >> 16) * weight >> 16);
	return low >> 6 | high >> 6 << 16;
}

static void gradient_row(const struct gradient_shader *shader, uint32_t *out, int count, int x,
                         int y) {
	double start = shader->u0 + y * shader->uy;
	float u = gradient_wraps_rows(shader) ? start - 2 * (int)(start * 0.5) : start;
	float v = shader->v0 + y * shader->vy;
	x += gradient_shift(shader, y) - shader->first_column;
	const union ramp_entry *starts = ramp_table(shader, RAMP_START);
	for (int i = 0, segment = 0; i < count; i++) {
		float position = gradient_position(shader, u, v, x + i);
		position = CLAMP(position, shader->low, shader->high);
		while (position < starts[segment].real) {
			segment--;
		}
		while (position >= starts[segment + 1].real) {
			segment++;
		}
		float scale = ramp_table(shader, RAMP_SCALE)[segment].real;
		int32_t weight = (int32_t)((position - starts[segment].real) * scale);
		out[i] = ramp_channels(shader, segment, 0, weight) |
		         ramp_channels(shader, segment, 1, weight) << 8;
	}
}

/* A channel in each 16 bits, so that one multiplication weighs all four. */
static uint64_t widen(uint32_t pixel) {
	return (pixel | (uint64_t)pixel << 24) & 0x00ff00ff00ff00ff;
}

static uint64_t interpolate(uint64_t from, uint64_t to, uint64_t weight) {
	return (from * (256 - weight) + to * weight + 0x0080008000800080) >> 8 & 0x00ff00ff00ff00ff;
}

static uint32_t sample_texel(const struct texture_shader *shader, int64_t u, int64_t v) {
	const struct bitmap *bitmap = shader->bitmap;
	int64_t x = u >> TEXEL_BITS, y = v >> TEXEL_BITS;
	const uint32_t *upper = bitmap_row(bitmap, texture_confine(y, bitmap->height, shader->repeat));
	int left = texture_confine(x, bitmap->width, shader->repeat);
	if (!shader->bilinear) {
		return upper[left];
	}
	const uint32_t *lower =
		bitmap_row(bitmap, texture_confine(y + 1, bitmap->height, shader->repeat));
	int right = texture_confine(x + 1, bitmap->width, shader->repeat);
	uint32_t across = texel_weight(u);
	uint64_t wide =
		interpolate(interpolate(widen(upper[left]), widen(upper[right]), across),
	                interpolate(widen(lower[left]), widen(lower[right]), across), texel_weight(v));
	return (uint32_t)(wide | wide >> 24);
}

static void texture_row(const struct texture_shader *shader, uint32_t *out, int count, int x,
                        int y) {
	const struct bitmap *bitmap = shader->bitmap;
	int64_t u = shader->u0 + x * shader->ux + y * shader->uy;
	int64_t v = shader->v0 + x * shader->vx + y * shader->vy;
	int column = texture_confine(u >> TEXEL_BITS, bitmap->width, shader->repeat);
	if (!shader->bilinear && shader->ux == TEXEL_ONE && shader->vx == 0 &&
	    (shader->repeat || u >= 0) && column + count <= bitmap->width) {
		const uint32_t *row =
			bitmap_row(bitmap, texture_confine(v >> TEXEL_BITS, bitmap->height, shader->repeat));
		memcpy(out, row + column, count * sizeof *out);
		return;
	}
	for (int i = 0; i < count; i++, u += shader->ux, v += shader->vx) {
		out[i] = sample_texel(shader, u, v);
	}
}

static void sample(const struct surface *to, const struct shader *shader) {
	struct box area = to->area;
	for (int y = area.y0; y < area.y1; y++) {
		uint32_t *row = surface_at(to, area.x0, y);
		if (shader->type == PAINT_BITMAP) {
			texture_row((const struct texture_shader *)shader, row, box_width(area), area.x0, y);
		} else {
			gradient_row((const struct gradient_shader *)shader, row, box_width(area), area.x0, y);
		}
	}
}

static void blit(const struct surface *to, const struct surface *from, uint32_t alpha,
                 struct mask mask, bool opaque) {
	int width = box_width(to->area);
	for (int y = 0; y < box_height(to->area); y++) {
		uint32_t *row = to->pixels + y * to->stride_pixels;
		const uint32_t *source = from->pixels + y * from->stride_pixels;
		if (opaque && alpha == 255 && !mask.bytes) {
			memcpy(row, source, width * sizeof *row);
			continue;
		}
		for (int x = 0; x < width; x++) {
			uint32_t weight =
				mask.bytes ? div255(mask.bytes[y * mask.stride_bytes + x] * alpha) : alpha;
			row[x] = mix(row[x], source[x], weight, div255((source[x] >> 24) * weight));
		}
	}
}

static void shade_quads(const struct surface *to, const struct shader *shader,
                        struct quads *quads) {
	for (int quad = 0; quad < quads->count; quad++) {
		int x = to->area.x0 + (int)(quads->places[quad] & 0xffff);
		int y = to->area.y0 + (int)(quads->places[quad] >> 16);
		uint8_t mask[QUAD_COLUMNS];
		for (int i = 0; i < QUAD_COLUMNS; i++) {
			mask[i] = quads->coverages[quad] >> 8 * i;
		}
		struct surface window = surface_window(to, (struct box){x, y, x + QUAD_COLUMNS, y + 1});
		if (shader->type == PAINT_SOLID) {
			fill_mask(&window, shader->color, (struct mask){mask});
			continue;
		}
		uint32_t colors[QUAD_COLUMNS];
		struct surface source = {colors, QUAD_COLUMNS, window.area};
		sample(&source, shader);
		blit(&window, &source, shader->color >> 24, (struct mask){mask}, false);
	}
}

static void cross_fade(const struct surface *to, const struct surface *a, const struct surface *b,
                       uint32_t weight) {
	const uint32_t pair = 0x00ff00ff;
	for (int y = 0; y < box_height(to->area); y++) {
		const uint32_t *first = a->pixels + y * a->stride_pixels,
					   *second = b->pixels + y * b->stride_pixels;
		for (int x = 0; x < box_width(to->area); x++) {
			uint32_t even = (first[x] & pair) * (256 - weight) + (second[x] & pair) * weight;
			uint32_t odd =
				(first[x] >> 8 & pair) * (256 - weight) + (second[x] >> 8 & pair) * weight;
			to->pixels[y * to->stride_pixels + x] =
				((even + 0x800080) >> 8 & pair) | ((odd + 0x800080) & ~pair);
		}
	}
}

static void shrink_row(const struct column_filter *filter, const uint32_t *source,
                       const struct open_row *rows, int row_count) {
	for (int x = 0; x < filter->count; x++) {
		float narrowed[4] = {0};
		for (int tap = 0; tap < filter->taps; tap++) {
			float weight = filter->weights[(size_t)tap * filter->count + x];
			for (int i = 0; i < 4; i++) {
				narrowed[i] += (float)channel(source[filter->firsts[x] + tap], 8 * i) * weight;
			}
		}
		for (const struct open_row *row = rows; row < rows + row_count; row++) {
			float *sums = row->sums + 4 * x;
			uint32_t pixel = 0;
			for (int i = 0; i < 4; i++) {
				sums[i] = narrowed[i] * row->weight + (row->is_new ? 0 : sums[i]);
				pixel |= (uint32_t)(sums[i] + 0.5f) << 8 * i;
			}
			if (row->pixels) {
				row->pixels[x] = pixel;
			}
		}
	}
}

static uint32_t narrow_channel(uint32_t value, struct narrow_channel to, uint32_t threshold) {
	return (value * to.most + threshold) / 255 * to.unit;
}

static void narrow(uint16_t *to, const uint32_t *pixels, int count,
                   const struct narrow_format *format, const uint16_t *thresholds) {
	for (int x = 0; x < count; x++) {
		uint32_t threshold = thresholds[x % THRESHOLD_COLUMNS];
		to[x] = narrow_channel(channel(pixels[x], 16), format->red, threshold) |
		        narrow_channel(channel(pixels[x], 8), format->green, threshold) |
		        narrow_channel(channel(pixels[x], 0), format->blue, threshold) | format->spare;
	}
}

const struct kernel_set kernels_scalar = {
	.name = "scalar",
	.fill = fill,
	.fill_mask = fill_mask,
	.fill_rounded = fill_rounded,
	.sample = sample,
	.shade_quads = shade_quads,
	.mask_rounded = mask_rounded,
	.add_edges = add_edges,
	.sweep = sweep,
	.blit = blit,
	.cross_fade = cross_fade,
	.shrink_row = shrink_row,
	.narrow = narrow,
};
