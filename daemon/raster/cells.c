/*
 * Paints an outline a band of rows at a time. Each edge adds to a cell for each pixel that it
 * passes: the change in coverage from the pixel on the left. A running sum along the row then gives
 * the coverage. The cells are integers that depend on the edge and the pixel alone, so neither the
 * band nor the clip can change a result.
 */

#include <stdlib.h>
#include <string.h>

#include "raster/kernels/set.h"
#include "raster/outline.h"
#include "raster/rasterizer.h"

/* Columns are marked in groups where edges fell, and the groups between need no sum. */
#define GROUP 8
#define BAND_ROWS 32
/* An outline this narrow gains nothing from marks, and has taller bands. */
#define NARROW_COLUMNS 64
#define NARROW_BAND_ROWS 64

struct band {
	int x0, y0, y1; /* The first cell's pixel, and the row after the last. */
	int stride;
	uint32_t *cells;
	uint8_t *marks; /* NULL if every group counts as marked. */
	uint32_t sums[NARROW_BAND_ROWS];
};

static int round_up(int columns) {
	return (columns + GROUP - 1) & -GROUP;
}

static bool is_narrow(const struct outline *outline) {
	return outline->x1 - outline->x0 <= NARROW_COLUMNS;
}

static int band_rows(const struct outline *outline) {
	return is_narrow(outline) ? NARROW_BAND_ROWS : BAND_ROWS;
}

size_t cells_scratch_bytes(const struct outline *outline) {
	size_t stride = round_up(outline->x1 - outline->x0) + GROUP;
	return stride * band_rows(outline) * sizeof(uint32_t) + stride / GROUP;
}

/* Columns count from the band's first, and both are included. */
static inline void mark(const struct band *band, int from, int to) {
	if (band->marks) {
		for (unsigned group = (unsigned)from / GROUP; group <= (unsigned)to / GROUP; group++) {
			band->marks[group] = true;
		}
	}
}

/* A piece of an edge inside one pixel. `middle` is where it lies across the pixel, of 256. */
static inline void add_piece(uint32_t *cell, int32_t height, int32_t middle) {
	int32_t beyond = height * middle;
	cell[0] += height * SUBPIXELS - beyond;
	cell[1] += beyond;
}

/*
 * A piece of an edge inside one row, from x to x in either order. `height` has the edge's sign, as
 * has `rise`, the height for each step in x, in 16.16.
 */
static inline __attribute__((always_inline)) void add_row(uint32_t *row, int32_t a, int32_t b,
                                                          int32_t height, int64_t rise) {
	if (__builtin_expect(a >> 8 == b >> 8, true)) {
		add_piece(row + (a >> 8), height, (a + b) >> 1 & 255);
		return;
	}
	int32_t left = MIN(a, b), right = MAX(a, b), column = left >> 8, last = right >> 8;
	int64_t risen = (SUBPIXELS - (left & 255)) * rise + (1 << 15);
	int32_t done = (int32_t)(risen >> 16);
	add_piece(row + column, done, (SUBPIXELS + (left & 255)) >> 1);
	while (++column < last) {
		risen += SUBPIXELS * rise;
		int32_t next = (int32_t)(risen >> 16);
		add_piece(row + column, next - done, HALF_PIXEL);
		done = next;
	}
	add_piece(row + last, height - done, (right & 255) >> 1);
}

/* An edge on its way down a band. */
struct descent {
	uint32_t *row;
	int64_t x, slope; /* In 32.32, and from the band's first cell. */
	int64_t rise;
};

static inline __attribute__((always_inline)) void descend(struct descent *descent, int stride,
                                                          int32_t height, int sign) {
	int32_t from = (int32_t)(descent->x >> 32);
	descent->x += height * descent->slope;
	add_row(descent->row, from, (int32_t)(descent->x >> 32), height * sign, descent->rise);
	descent->row += stride;
}

static void add_smooth_edge(const struct band *band, struct subpoint top, struct subpoint bottom,
                            int sign) {
	const int64_t one = (int64_t)1 << 32;
	int32_t y = MAX(top.y, band->y0 * SUBPIXELS), end = MIN(bottom.y, band->y1 * SUBPIXELS);
	int64_t dx = bottom.x - top.x, dy = bottom.y - top.y, slope = dx * one / dy;
	int stride = band->stride;
	struct descent descent = {
		.row = band->cells + ((y >> 8) - band->y0) * stride,
		.x = (top.x - band->x0 * SUBPIXELS) * one + one / 2 + (y - top.y) * slope,
		.slope = slope,
		.rise = dx ? sign * (dy * (1 << 16) / llabs(dx)) : 0,
	};
	int first = (int)(descent.x >> 40), last = (int)((descent.x + (end - y) * slope) >> 40);
	mark(band, MIN(first, last), MAX(first, last) + 1);
	if (y & 255) {
		int32_t height = MIN((y | 255) + 1, end) - y;
		descend(&descent, stride, height, sign);
		y += height;
	}
	for (int rows = (end - y) >> 8; rows > 0; rows--) {
		descend(&descent, stride, SUBPIXELS, sign);
	}
	if (y < end && end & 255) {
		descend(&descent, stride, end & 255, sign);
	}
}

/* The pixel-centre rule: the whole change falls on the first centre at or past the edge. */
static void add_exact_edge(const struct band *band, const struct outline *outline,
                           struct subpoint top, struct subpoint bottom, int sign) {
	int y = MAX(first_row(top.y, outline->y_up), band->y0);
	int end = MIN(first_row(bottom.y, outline->y_up), band->y1);
	if (y >= end) {
		return;
	}
	struct crossing crossing = crossing_start(top, bottom, y);
	uint32_t *row = band->cells + (y - band->y0) * band->stride;
	int64_t low = outline->x0, high = outline->x1 - 1;
	int first = (int)CLAMP(crossing.column, low, high) - band->x0, column = first;
	for (int stride = band->stride, x0 = band->x0; y < end; y++, row += stride) {
		column = (int)CLAMP(crossing.column, low, high) - x0;
		row[column] += sign * CELL_FULL;
		crossing_advance(&crossing);
	}
	mark(band, MIN(first, column), MAX(first, column));
}

static void add_edge(const struct band *band, const struct outline *outline, struct edge edge) {
	bool down = edge.from.y < edge.to.y;
	struct subpoint top = down ? edge.from : edge.to, bottom = down ? edge.to : edge.from;
	if (outline->aliased) {
		add_exact_edge(band, outline, top, bottom, down ? 1 : -1);
	} else {
		add_smooth_edge(band, top, bottom, down ? 1 : -1);
	}
}

/* Whether an edge is in the band is too hard to predict for a branch, so bits are gathered. */
static void add_edges(const struct band *band, const struct outline *outline, int last_column) {
	int32_t above = band->y0 * SUBPIXELS, below = band->y1 * SUBPIXELS;
	int32_t right = (last_column + 1) * SUBPIXELS;
	for (size_t first = 0; first < outline->edge_count; first += 64) {
		const struct edge *edges = outline->edges + first;
		uint64_t wanted = 0;
		for (size_t i = MIN(outline->edge_count - first, 64); i-- > 0;) {
			struct subpoint from = edges[i].from, to = edges[i].to;
			wanted = 2 * wanted + ((MAX(from.y, to.y) > above) & (MIN(from.y, to.y) < below) &
			                       (MIN(from.x, to.x) < right));
		}
		for (; wanted; wanted &= wanted - 1) {
			add_edge(band, outline, edges[__builtin_ctzll(wanted)]);
		}
	}
}

/* Takes the cells of columns that are not to be painted. */
static void discard(struct band *band, int x0, int x1) {
	for (int y = 0; x0 < x1 && y < band->y1 - band->y0; y++) {
		uint32_t *cells = band->cells + y * band->stride + (x0 - band->x0), sum = 0;
		for (int i = 0; i < x1 - x0; i++) {
			sum += cells[i];
		}
		memset(cells, 0, (x1 - x0) * sizeof *cells);
		band->sums[y] += sum;
	}
}

static void paint_cells(struct band *band, const struct shape *shape, const struct surface *to) {
	const struct outline *outline = shape_body(shape);
	const struct shader *shader = shape_shader(shape);
	struct cell_rows rows = {band->cells + (to->area.x0 - band->x0), band->stride, band->sums,
	                         outline->even_odd};
	if (shader->type == PAINT_SOLID) {
		kernels->fill_cells(to, shader->color, &rows);
		return;
	}
	uint8_t mask[PIECE_PIXELS + MASK_SLACK_BYTES] = {0};
	for (int y = band->y0; y < band->y1; y++, rows.sums++) {
		for (int x = to->area.x0; x < to->area.x1; x += PIECE_PIXELS) {
			struct surface piece = surface_window(to, (struct box){x, y, x + PIECE_PIXELS, y + 1});
			rows.cells = band->cells + (y - band->y0) * band->stride + (x - band->x0);
			kernels->mask_cells(mask, box_width(piece.area), &rows);
			shader_fill_mask(shader, &piece, mask, 0);
		}
	}
}

/* Where no edge fell, each row has one coverage. Rows that agree are painted together. */
static void paint_gap(const struct band *band, const struct shape *shape,
                      const struct surface *to) {
	const struct outline *outline = shape_body(shape);
	for (int y = band->y0, end; y < band->y1; y = end) {
		uint32_t sum = band->sums[y - band->y0];
		for (end = y + 1; end < band->y1 && band->sums[end - band->y0] == sum;) {
			end++;
		}
		if (sum) {
			struct surface rows =
				surface_window(to, (struct box){to->area.x0, y, to->area.x1, end});
			shader_fill(shape_shader(shape), &rows, cells_coverage(sum, outline->even_odd));
		}
	}
}

static void sweep_run(struct band *band, const struct shape *shape, const struct surface *to,
                      int x0, int x1, bool marked) {
	struct box run = box_intersect((struct box){x0, band->y0, x1, band->y1}, to->area);
	if (marked) {
		discard(band, x0, MIN(x1, to->area.x0));
	}
	if (!box_empty(run)) {
		struct surface window = surface_window(to, run);
		if (marked) {
			paint_cells(band, shape, &window);
		} else {
			paint_gap(band, shape, &window);
		}
	}
	if (marked) {
		discard(band, MAX(x0, to->area.x1), x1);
	}
}

static void sweep(struct band *band, const struct shape *shape, const struct surface *to) {
	if (!band->marks) {
		sweep_run(band, shape, to, band->x0, band->x0 + band->stride, true);
		return;
	}
	for (int group = 0, groups = band->stride / GROUP, end; group < groups; group = end) {
		bool marked = band->marks[group];
		const uint8_t *change = memchr(band->marks + group, !marked, groups - group);
		end = change ? (int)(change - band->marks) : groups;
		sweep_run(band, shape, to, band->x0 + group * GROUP, band->x0 + end * GROUP, marked);
	}
	memset(band->marks, false, band->stride / GROUP);
}

void cells_paint(const struct shape *shape, const struct surface *to,
                 struct rasterizer *rasterizer) {
	const struct outline *outline = shape_body(shape);
	struct box visible = box_intersect(shape->bounds, to->area);

	/* Groups line up with the first column that is painted. */
	struct band band;
	band.x0 =
		to->area.x0 > outline->x0 ? to->area.x0 - round_up(to->area.x0 - outline->x0) : outline->x0;
	band.stride = round_up(outline->x1 - band.x0);
	struct surface ahead =
		surface_window(to, (struct box){band.x0, visible.y0, band.x0 + band.stride, visible.y1});
	surface_prefetch(&ahead);
	band.cells = rasterizer->cells.block;
	int rows = band_rows(outline);
	band.marks = is_narrow(outline) ? NULL : (uint8_t *)(band.cells + band.stride * rows);
	for (band.y0 = visible.y0; band.y0 < visible.y1; band.y0 = band.y1) {
		band.y1 = MIN(band.y0 + rows, visible.y1);
		memset(band.sums, 0, sizeof band.sums);
		add_edges(&band, outline, to->area.x1 - 1);
		sweep(&band, shape, to);
	}
}
