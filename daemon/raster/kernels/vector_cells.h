#pragma once

/* From edges to cells, and from cells to quads. A vector is LANES rows of one column. */

#include "raster/kernels/vector_pixels.h"

/* An edge in each lane, from its top down, in pixels. `full` and `steepness` have its sign. */
struct edge_lanes {
	f32v x, y, height, slope, full, steepness;
	i32v first, last; /* The columns that it changes in the rows at hand. */
};

/* Lanes past `count` get edges of no height. */
INLINE struct edge_lanes load_edges(const struct edge *edges, int count) {
	const uint32_t *words = (const uint32_t *)edges;
	count *= 4;
	struct pair low = deinterleave(load_part(words, 0, count), load_part(words, LANES, count));
	struct pair high =
		deinterleave(load_part(words, 2 * LANES, count), load_part(words, 3 * LANES, count));
	struct pair xs = deinterleave(low.first, high.first),
				ys = deinterleave(low.second, high.second);
	const float unit = 1.0f / SUBPIXELS;
	f32v from_x = to_float((i32v)xs.first) * unit, to_x = to_float((i32v)xs.second) * unit;
	f32v from_y = to_float((i32v)ys.first) * unit, to_y = to_float((i32v)ys.second) * unit;
	return (struct edge_lanes){
		.x = choose_less(from_y, to_y, from_x, to_x),
		.y = float_min(from_y, to_y),
		.height = float_abs(to_y - from_y),
		.slope = choose_less(from_y, to_y, to_x - from_x, from_x - to_x),
		.full = choose_less(from_y, to_y, splat_float(CELL_FULL), splat_float(-CELL_FULL)),
	};
}

/* Until now, `slope` has held the edges' widths. */
INLINE void divide_edges(struct edge_lanes *edges) {
	f32v tiny = splat_float(1e-9f), width = edges->slope;
	f32v steepness = float_divide(edges->height, float_max(float_abs(width), tiny));
	edges->steepness = float_min(steepness, splat_float(MAX_STEEPNESS)) * (edges->full * 0.5f);
	edges->slope = float_divide(width, float_max(edges->height, tiny));
}

/* Sets `first` and `last` for the rows from y0 up to y1. Returns a bit for each edge in them. */
INLINE unsigned find_columns(struct edge_lanes *edges, struct box rows) {
	f32v zero = {0}, x0 = splat_float(rows.x0), x1 = splat_float(rows.x1);
	f32v from = float_clamp((float)rows.y0 - edges->y, zero, edges->height);
	f32v to = float_clamp((float)rows.y1 - edges->y, zero, edges->height);
	f32v a = edges->x + from * edges->slope, b = edges->x + to * edges->slope;
	f32v left = float_min(a, b), right = float_clamp(float_max(a, b), x0, x1 - 1);
	f32v whole = to_float(to_int(right));
	edges->first = to_int(float_max(left, x0)) - rows.x0;
	edges->last = to_int(choose_less(whole, right, whole + 1, whole)) - rows.x0;
	return less_bits(from, to) & less_bits(left, x1);
}

INLINE f32v triangle_area(f32v left, f32v right, f32v steepness, f32v x) {
	f32v width = float_clamp(x, left, right) - left;
	return width * width * steepness;
}

/* `tops` and `bottoms` are those of the rows, and are equal for a row that is past the band. */
INLINE void add_edge(uint32_t *cells, int x0, f32v tops, f32v bottoms,
                     const struct edge_lanes *edges, int lane) {
	f32v zero = {0}, height = splat_float(edges->height[lane]);
	f32v from = float_clamp(tops - edges->y[lane], zero, height);
	f32v to = float_clamp(bottoms - edges->y[lane], zero, height);
	f32v a = edges->x[lane] + from * edges->slope[lane];
	f32v b = edges->x[lane] + to * edges->slope[lane];
	f32v left = float_min(a, b), right = float_max(a, b);
	f32v rise = (to - from) * edges->full[lane], steepness = splat_float(edges->steepness[lane]);

	int first = edges->first[lane], last = edges->last[lane];
	f32v x = splat_float(x0 + first);
	f32v triangle = triangle_area(left, right, steepness, x), beyond = float_max(x, right);
	u32v covered = {0};
	uint32_t *column = cells + first * BAND_ROWS, *end = cells + last * BAND_ROWS;
	do {
		x += 1;
		f32v next_triangle = triangle_area(left, right, steepness, x);
		f32v next_beyond = float_max(x, right);
		u32v coverage = (u32v)to_int((next_triangle - triangle) + (next_beyond - beyond) * rise);
		store(column, load(column, LANES) + (coverage - covered), LANES);
		triangle = next_triangle;
		beyond = next_beyond;
		covered = coverage;
	} while ((column += BAND_ROWS) <= end);
}

static TARGET void add_edges(const struct cell_band *band, const struct edge *list, size_t count) {
	const struct box area = band->area;
	uint32_t *cells = band->cells;
	uint64_t *marks = band->marks;
	f32v y0 = splat_float(area.y0), y1 = splat_float(area.y1);
	for (size_t done = 0; done < count; done += LANES) {
		struct edge_lanes edges = load_edges(list + done, MIN(count - done, LANES));
		if (!less_bits(float_max(edges.y, y0), float_min(edges.y + edges.height, y1))) {
			continue;
		}
		divide_edges(&edges);
		for (int y = area.y0; y < area.y1; y += LANES) {
			f32v tops = float_min(count_from(y), y1), bottoms = float_min(count_from(y + 1), y1);
			struct box rows = {area.x0, y, area.x1, MIN(y + LANES, area.y1)};
			for (unsigned bits = find_columns(&edges, rows); bits; bits &= bits - 1) {
				int lane = __builtin_ctz(bits);
				cells_mark(marks, edges.first[lane], edges.last[lane]);
				add_edge(cells + (y - area.y0), area.x0, tops, bottoms, &edges, lane);
			}
		}
	}
}

/* Takes a column's cells into the sums, and returns its coverage from 0 to 255. */
INLINE u32v take_column(uint32_t *cells, u32v *sums, bool even_odd) {
	*sums += load(cells, LANES);
	store(cells, splat(0), LANES);
	i32v coverage = (i32v)(absolute((i32v)*sums) >> 8);
	return (u32v)(even_odd ? minimum(coverage & 511, ~coverage & 511)
	                       : minimum(coverage, (i32v)splat(255)));
}

INLINE bool sweep_loop(struct cell_band *band, int column, int width, uint32_t place,
                       struct quads *quads, bool even_odd) {
	u32v any = {0};
	int count = quads->count;
	for (uint32_t row = 0; row < (uint32_t)box_height(band->area); row += LANES) {
		u32v sums = load(band->sums + row, LANES);
		u32v places = place + (((u32v)lane_numbers() + row) << 16);
		uint32_t *cells = band->cells + column * BAND_ROWS + row;
		for (int x = 0; x < width; x += QUAD_COLUMNS, places += QUAD_COLUMNS) {
			u32v coverages = {0};
#pragma GCC unroll 4
			for (int i = 0; i < QUAD_COLUMNS; i++, cells += BAND_ROWS) {
				coverages |= take_column(cells, &sums, even_odd) << 8 * i;
			}
			count = append_quads(quads, count, places, coverages);
		}
		store(band->sums + row, sums, LANES);
		any |= sums;
	}
	quads->count = count;
	return less_bits(splat_float(0), float_abs(to_float((i32v)any)));
}

static TARGET bool sweep(struct cell_band *band, int column, int width, uint32_t place,
                         struct quads *quads) {
	return band->even_odd ? sweep_loop(band, column, width, place, quads, true)
	                      : sweep_loop(band, column, width, place, quads, false);
}
