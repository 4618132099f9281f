/*
 * Paints an outline a band of rows at a time. Edges add to the band's cells, and a running sum
 * along each row then gives the coverage. The cells are integers that depend on the edge and the
 * pixel alone, so neither the band nor the clip can change a result. The columns that edges passed
 * become quads, and the gaps between them are skipped or filled as boxes.
 */

#include <string.h>

#include "raster/bits.h"
#include "raster/kernels/set.h"
#include "raster/outline.h"
#include "raster/rasterizer.h"

/* A gap that is narrower than this is quicker to paint as quads than as a box. */
#define MIN_BOX_COLUMNS 24
#define COLUMN_BYTES (BAND_ROWS * sizeof(uint32_t))

struct sweeper {
	const struct shader *shader;
	const struct surface *to;
	struct cell_band band;
	struct quads quads;
};

static int round_to_quads(int columns) {
	return (columns + QUAD_COLUMNS - 1) & -QUAD_COLUMNS;
}

static size_t mark_words(int width) {
	return width / MARK_COLUMNS / 64 + 1;
}

size_t cells_scratch_bytes(int width) {
	width = round_to_quads(MAX(width, 0));
	return (width + 1) * COLUMN_BYTES + mark_words(width) * sizeof(uint64_t);
}

/* The pixel-centre rule: the whole change falls on the first centre at or past the edge. */
static void add_aliased_edge(const struct cell_band *band, struct edge edge, bool y_up) {
	bool down = edge.from.y < edge.to.y;
	struct subpoint top = down ? edge.from : edge.to, bottom = down ? edge.to : edge.from;
	struct box area = band->area;
	int y = MAX(first_row(top.y, y_up), area.y0), end = MIN(first_row(bottom.y, y_up), area.y1);
	if (y >= end) {
		return;
	}
	struct crossing crossing = crossing_start(top, bottom, y);
	uint32_t *row = band->cells + (y - area.y0), change = down ? CELL_FULL : -CELL_FULL;
	int first = (int)CLAMP(crossing.column, area.x0, area.x1 - 1) - area.x0, column = first;
	for (; y < end; y++, row++) {
		column = (int)CLAMP(crossing.column, area.x0, area.x1 - 1) - area.x0;
		row[column * BAND_ROWS] += crossing.column < area.x1 ? change : 0;
		crossing_advance(&crossing);
	}
	cells_mark(band->marks, MIN(first, column), MAX(first, column));
}

static void add_edges(const struct cell_band *band, const struct outline *outline) {
	if (!outline->aliased) {
		kernels->add_edges(band, outline->edges, outline->edge_count);
		return;
	}
	for (size_t i = 0; i < outline->edge_count; i++) {
		add_aliased_edge(band, outline->edges[i], outline->y_up);
	}
}

/* Columns count from the band's first, here and below. Returns whether any sum is then not 0. */
static bool sweep_columns(struct sweeper *sweeper, int column, int end) {
	struct box band = sweeper->band.area, surface = sweeper->to->area;
	uint32_t corner = (uint32_t)(band.y0 - surface.y0) << 16 | (band.x0 - surface.x0);
	for (;;) {
		int room = (MAX_QUADS - sweeper->quads.count) / BAND_ROWS * QUAD_COLUMNS;
		int width = MIN(end - column, room);
		bool inside =
			kernels->sweep(&sweeper->band, column, width, corner + column, &sweeper->quads);
		if ((column += width) == end) {
			return inside;
		}
		shader_fill_quads(sweeper->shader, sweeper->to, &sweeper->quads);
	}
}

/* Where no edge fell, each row has one coverage. Rows that agree are painted together. */
static void fill_gap(const struct sweeper *sweeper, int column, int end_column) {
	const struct cell_band *band = &sweeper->band;
	struct box area = band->area;
	for (int row = 0, end; row < box_height(area); row = end) {
		uint32_t sum = band->sums[row];
		for (end = row + 1; end < box_height(area) && band->sums[end] == sum;) {
			end++;
		}
		if (sum) {
			struct surface box =
				surface_window(sweeper->to, (struct box){area.x0 + column, area.y0 + row,
			                                             area.x0 + end_column, area.y0 + end});
			shader_fill(sweeper->shader, &box, cells_coverage(sum, band->even_odd));
		}
	}
}

/* Quads may not stick out of the surface, so its last few columns go through a mask. */
static void sweep_last_columns(struct sweeper *sweeper, int column) {
	struct quads *quads = &sweeper->quads;
	shader_fill_quads(sweeper->shader, sweeper->to, quads);
	kernels->sweep(&sweeper->band, column, QUAD_COLUMNS, 0, quads);
	if (!quads->count) {
		return;
	}
	uint8_t mask[BAND_ROWS * QUAD_COLUMNS + MASK_SLACK_BYTES] = {0};
	while (quads->count) {
		int last = --quads->count;
		for (int i = 0; i < QUAD_COLUMNS; i++) {
			mask[(quads->places[last] >> 16) * QUAD_COLUMNS + i] = quads->coverages[last] >> 8 * i;
		}
	}
	struct box box = sweeper->band.area;
	box.x0 += column;
	struct surface window = surface_window(sweeper->to, box);
	shader_fill_mask(sweeper->shader, &window, (struct mask){mask, QUAD_COLUMNS});
}

static int find_mark(const struct cell_band *band, int column, int end, bool wanted) {
	return find_bit(band->marks, column / MARK_COLUMNS, end / MARK_COLUMNS, wanted) * MARK_COLUMNS;
}

static void sweep(struct sweeper *sweeper) {
	struct cell_band *band = &sweeper->band;
	int width = box_width(band->area), whole = width & -QUAD_COLUMNS;
	memset(band->sums, 0, sizeof band->sums);
	for (int column = find_mark(band, 0, whole, true); column < whole;) {
		int gap = find_mark(band, column, whole, false);
		bool inside = sweep_columns(sweeper, column, gap);
		column = find_mark(band, gap, whole, true);
		if (inside && column - gap >= MIN_BOX_COLUMNS) {
			fill_gap(sweeper, gap, column);
		} else if (inside && column > gap) {
			sweep_columns(sweeper, gap, column);
		}
	}
	if (whole < width) {
		sweep_last_columns(sweeper, whole);
	}
	for (size_t i = 0; i < mark_words(width); i++) {
		band->marks[i] = 0;
	}
}

void cells_paint(const struct shape *shape, const struct surface *to,
                 struct rasterizer *rasterizer) {
	const struct outline *outline = shape_body(shape);
	struct box visible = box_intersect(shape->bounds, to->area);
	/* The extra columns have no coverage. */
	visible.x1 = MIN(visible.x0 + round_to_quads(box_width(visible)), to->area.x1);
	struct surface window = surface_window(to, visible);
	surface_prefetch(&window);

	struct sweeper sweeper;
	sweeper.shader = shape_shader(shape);
	sweeper.to = &window;
	sweeper.quads.count = 0;
	struct cell_band *band = &sweeper.band;
	char *block = rasterizer->cells.block;
	band->cells = (uint32_t *)(block + -(uintptr_t)block % COLUMN_BYTES);
	band->marks = (uint64_t *)(band->cells + round_to_quads(box_width(visible)) * BAND_ROWS);
	band->even_odd = outline->even_odd;
	for (int y = visible.y0; y < visible.y1; y += BAND_ROWS) {
		band->area = (struct box){visible.x0, y, visible.x1, MIN(y + BAND_ROWS, visible.y1)};
		add_edges(band, outline);
		sweep(&sweeper);
	}
	shader_fill_quads(sweeper.shader, &window, &sweeper.quads);
}
