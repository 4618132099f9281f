/* The kernels a pixel at a time: the definition that the vector sets must match. */

#include <string.h>

#include "raster/kernels/set.h"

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

static void fill_mask(const struct surface *to, uint32_t color, const uint8_t *mask,
                      size_t stride_bytes) {
	int width = box_width(to->area);
	for (int y = 0; y < box_height(to->area); y++) {
		uint32_t *row = to->pixels + y * to->stride_pixels;
		for (int i = 0; i < width; i++) {
			blend(&row[i], color, div255(mask[y * stride_bytes + i] * (color >> 24)));
		}
	}
}

static uint32_t take_cell(const struct cell_rows *rows, int x, int y) {
	uint32_t *cell = &rows->cells[y * rows->stride_cells + x];
	rows->sums[y] += *cell;
	*cell = 0;
	return cells_coverage(rows->sums[y], rows->even_odd);
}

static void fill_cells(const struct surface *to, uint32_t color, const struct cell_rows *rows) {
	int width = box_width(to->area);
	for (int y = 0; y < box_height(to->area); y++) {
		uint32_t *row = to->pixels + y * to->stride_pixels;
		for (int i = 0; i < width; i++) {
			blend(&row[i], color, div255(take_cell(rows, i, y) * (color >> 24)));
		}
	}
}

static void mask_cells(uint8_t *mask, int count, const struct cell_rows *row) {
	for (int i = 0; i < count; i++) {
		mask[i] = take_cell(row, i, 0);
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

static void mask_rounded(uint8_t *mask, int count, int x, int y, const struct rounded *shape) {
	for (int i = 0; i < count; i++) {
		mask[i] = rounded_alpha(shape, x + i, y, 255);
	}
}

/* From the u axis towards the v axis. */
static float angle_turns(float u, float v) {
	float along = fabsf(u), across = fabsf(v);
	float z = MIN(along, across) / MAX(MAX(along, across), 1e-30f), z2 = z * z;
	float turns = ARCTANGENT_TURNS(z, z2);
	turns = across > along ? 0.25f - turns : turns;
	turns = u < 0 ? 0.5f - turns : turns;
	return v < 0 ? 1.0f - turns : turns;
}

static float fraction(float value) {
	value = CLAMP(value, -POSITION_MAX, POSITION_MAX);
	return value - floorf(value);
}

static float gradient_position(const struct gradient_row *row, float x) {
	float position = row->u0 + x * row->du;
	if (row->type == PAINT_RADIAL) {
		position = sqrtf(position * position + row->v0 * row->v0);
	} else if (row->type == PAINT_CONIC) {
		position = angle_turns(position, row->v0 + x * row->dv);
	}
	if (row->extend == EXTEND_REFLECT) {
		return 1.0f - fabsf(fraction(position * 0.5f) * 2.0f - 1.0f);
	}
	return row->extend == EXTEND_REPEAT ? fraction(position) : position;
}

static uint32_t ramp_channel(const struct ramp_segment *segment, int index, int32_t weight) {
	return (segment->base[index] + (segment->delta[index] * weight >> 16)) >> 6;
}

static void gradient(uint32_t *out, int count, int x, const struct gradient_row *row) {
	const struct ramp_segment *segment = row->ramp;
	for (int i = 0; i < count; i++) {
		float position = gradient_position(row, x + i);
		segment = ramp_find(segment, position);
		int32_t weight = (int32_t)((position - segment->from) * segment->scale);
		out[i] = ramp_channel(segment, 0, weight) | ramp_channel(segment, 1, weight) << 16 |
		         ramp_channel(segment, 2, weight) << 8 | ramp_channel(segment, 3, weight) << 24;
	}
}

static void copy(uint32_t *to, int count, const uint32_t *source) {
	memcpy(to, source, count * sizeof *to);
}

static void composite(uint32_t *to, int count, const uint32_t *source, const uint8_t *mask,
                      uint32_t alpha) {
	for (int i = 0; i < count; i++) {
		uint32_t weight = mask ? div255(mask[i] * alpha) : alpha;
		to[i] = mix(to[i], source[i], weight, div255((source[i] >> 24) * weight));
	}
}

const struct kernel_set kernels_scalar = {
	.name = "scalar",
	.fill = fill,
	.fill_mask = fill_mask,
	.fill_cells = fill_cells,
	.fill_rounded = fill_rounded,
	.mask_cells = mask_cells,
	.mask_rounded = mask_rounded,
	.gradient = gradient,
	.copy = copy,
	.composite = composite,
};
