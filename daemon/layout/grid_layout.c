#include "layout/grid_layout.h"

#include <string.h>

#define BEST_ASPECT 1.3
/* Whoever names a tile's cell wants it there, even if that is somewhat narrow. */
#define FIXED_MIN_WIDTH 40

/* The tiles of one turn. Until they get their pixels, their boxes count cells. */
struct grid {
	const struct container *container;
	struct tile *tiles;
	size_t count;
	struct cells cells;
};

/* The most columns and rows in which tiles stay legible. A gap is not counted against them. */
static struct cells finest_cells(const struct container *container) {
	int width = box_width(container->area) + 2 * container->gap;
	int height = box_height(container->area) + 2 * container->gap;
	int columns = container->columns ? container->columns : width / TILE_MIN_WIDTH;
	int rows = height / (container->columns == 1 ? TILE_MIN_STRIP_HEIGHT : TILE_MIN_HEIGHT);
	return (struct cells){.columns = CLAMP(columns, 1, CELLS_MAX),
	                      .rows = CLAMP(rows, 1, CELLS_MAX)};
}

static int cells_for(double pixels, int all_pixels, int all_cells) {
	return (int)fmin(ceil(pixels * all_cells / all_pixels), all_cells);
}

/* The span that a tile asks for, grown until it is legible and cut to the grid. */
static struct box span_in(const struct grid *grid, const struct tile *tile) {
	struct box area = grid->container->area;
	int columns = cells_for(tile->least.x, box_width(area), grid->cells.columns);
	int rows = cells_for(tile->least.y, box_height(area), grid->cells.rows);
	return (struct box){0, 0, CLAMP(tile->columns, columns, grid->cells.columns),
	                    CLAMP(tile->rows, rows, grid->cells.rows)};
}

/* Places tiles in an empty grid until one finds no room, or would pass `max_cells` in all. */
static size_t pack(struct grid *grid, int max_cells) {
	int cells = 0;
	for (size_t i = 0; i < grid->count; i++) {
		struct tile *tile = &grid->tiles[i];
		struct box span = span_in(grid, tile);
		cells += (int)box_area(span);
		tile->box = cells_place(&grid->cells, span.x1, span.y1);
		if (box_empty(tile->box) || (cells > max_cells && i > 0)) {
			return i;
		}
	}
	return grid->count;
}

static bool pack_all(struct grid *grid, int columns, int rows) {
	grid->cells = (struct cells){.columns = columns, .rows = rows};
	return pack(grid, GRID_LAYOUT_MAX_CELLS) == grid->count;
}

/* Last rows of single cells that would end under half full go 4, 3, 3, 3 and not 4, 4, 4, 1. */
static void even_rows(struct grid *grid) {
	struct cells *cells = &grid->cells;
	int top = 0, count = 0;
	for (size_t i = 0; i < grid->count; i++) {
		struct box box = grid->tiles[i].box;
		top = box_area(box) > 1 ? MAX(top, box.y1) : top;
	}
	for (size_t i = 0; i < grid->count; i++) {
		count += grid->tiles[i].box.y0 >= top;
	}
	int rows = cells->rows - top;
	if (count < rows || 2 * (rows * cells->columns - count) <= cells->columns) {
		return;
	}
	memset(&cells->taken[top], 0, rows * sizeof *cells->taken);
	int x = 0, row = 0;
	for (size_t i = 0; i < grid->count; i++) {
		struct box *box = &grid->tiles[i].box;
		if (box->y0 >= top) {
			*box = (struct box){x, top + row, x + 1, top + row + 1};
			cells_take(cells, *box);
			x = (x + 1) % (count / rows + (row < count % rows));
			row += x == 0;
		}
	}
}

/*
 * A short row that no tall tile crosses gives its spare cells to its tiles, the last ones first.
 * They grow by whole cells, so that their edges stay in line with the other rows'.
 */
static void widen_rows(struct grid *grid) {
	struct row {
		int spare, tiles_left, shift;
		bool crossed;
	} rows[CELLS_MAX] = {0};
	for (size_t i = 0; i < grid->count; i++) {
		struct box box = grid->tiles[i].box;
		for (int y = box.y0; y < box.y1; y++) {
			rows[y].spare = grid->cells.columns - __builtin_popcountll(grid->cells.taken[y]);
			rows[y].tiles_left++;
			rows[y].crossed |= box_height(box) > 1;
		}
	}
	for (size_t i = 0; i < grid->count; i++) {
		struct box *box = &grid->tiles[i].box;
		struct row *row = &rows[box->y0];
		if (!row->crossed && row->tiles_left > 0) {
			int columns = grid->cells.columns;
			cells_take(&grid->cells, (struct box){columns - row->spare, box->y0, columns, box->y1});
			box->x0 += row->shift;
			row->shift += (row->spare - row->shift) / row->tiles_left--;
			box->x1 += row->shift;
		}
	}
}

static bool grow(struct grid *grid, struct box *cells) {
	struct box b = *cells;
	const struct box sides[] = {
		{b.x0, b.y1, b.x1, b.y1 + 1},
		{b.x1, b.y0, b.x1 + 1, b.y1},
		{b.x0 - 1, b.y0, b.x0, b.y1},
		{b.x0, b.y0 - 1, b.x1, b.y0},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(sides); i++) {
		if (cells_take(&grid->cells, sides[i])) {
			*cells = box_union(b, sides[i]);
			return true;
		}
	}
	return false;
}

static void close_holes(struct grid *grid) {
	even_rows(grid);
	widen_rows(grid);
	for (bool grew = true; grew && cells_count_free(&grid->cells) > 0;) {
		grew = false;
		for (size_t i = grid->count; i-- > 0;) {
			grew |= grow(grid, &grid->tiles[i].box);
		}
	}
}

/* Packs into as few rows as it takes. A span is cut short only where the screen has no more. */
static bool pack_columns(struct grid *grid, int columns, int max_rows) {
	int cells = 0, tallest = 1;
	for (size_t i = 0; i < grid->count; i++) {
		const struct tile *tile = &grid->tiles[i];
		cells += MIN(tile->columns, columns) * MIN(tile->rows, max_rows);
		tallest = MAX(tallest, MIN(tile->rows, max_rows));
	}
	for (int rows = MAX(tallest, (cells + columns - 1) / columns); rows <= max_rows; rows++) {
		if (pack_all(grid, columns, rows)) {
			return true;
		}
	}
	return false;
}

/* Large cells of a good shape are best, with few to spare and none left as holes. */
static double score(struct grid *grid) {
	const struct cells *cells = &grid->cells;
	double w = (double)box_width(grid->container->area) / cells->columns;
	double h = (double)box_height(grid->container->area) / cells->rows;
	double spare = (double)cells_count_free(cells) / (cells->columns * cells->rows);
	close_holes(grid);
	double size = fmin(w / BEST_ASPECT, h);
	return pow(size, 0.7) * pow(w * h, 0.15) * (1 - 0.9 * spare) *
	       (cells_count_free(cells) > 0 ? 0.5 : 1);
}

static int best_columns(struct grid *grid, struct cells finest) {
	int widest = 1, side_by_side = 0;
	for (size_t i = 0; i < grid->count; i++) {
		widest = MAX(widest, grid->tiles[i].columns);
		side_by_side += grid->tiles[i].columns;
	}
	int best = finest.columns;
	double best_score = 0;
	for (int columns = MIN(widest, finest.columns); columns <= MIN(side_by_side, finest.columns);
	     columns++) {
		double points = pack_columns(grid, columns, finest.rows) ? score(grid) : 0;
		if (points > best_score) {
			best = columns;
			best_score = points;
		}
	}
	return best;
}

/* The pixel where a cell starts, when `count` of them and their gaps share `length`. */
static int edge(int start, int length, int gap, int index, int count) {
	return start + (length + gap) * index / count;
}

static void give_pixels(struct grid *grid) {
	struct box area = grid->container->area;
	int columns = grid->cells.columns, rows = grid->cells.rows;
	int w = box_width(area), h = box_height(area);
	/* With many fixed columns, the usual gap could be wider than a cell. */
	int gap = MIN(grid->container->gap, MIN(w / columns, h / rows) / 4);
	/* Where every tile spans several cells, type suits the smallest span and not one cell. */
	int least_columns = columns, least_rows = rows;
	for (size_t i = 0; i < grid->count; i++) {
		least_columns = MIN(least_columns, grid->tiles[i].columns);
		least_rows = MIN(least_rows, grid->tiles[i].rows);
	}
	for (size_t i = 0; i < grid->count; i++) {
		struct tile *tile = &grid->tiles[i];
		struct box cells = tile->box;
		tile->box = (struct box){
			edge(area.x0, w, gap, cells.x0, columns),
			edge(area.y0, h, gap, cells.y0, rows),
			edge(area.x0, w, gap, cells.x1, columns) - gap,
			edge(area.y0, h, gap, cells.y1, rows) - gap,
		};
		tile->cell.x = edge(-gap, w, gap, tile->column ? box_width(cells) : least_columns, columns);
		tile->cell.y = edge(-gap, h, gap, tile->column ? box_height(cells) : least_rows, rows);
	}
}

size_t grid_layout_fill(const struct container *container, struct tile *tiles, size_t count,
                        int max_cells) {
	return pack(&(struct grid){container, tiles, count, finest_cells(container)}, max_cells);
}

void grid_layout_place(const struct container *container, struct tile *tiles, size_t count) {
	struct grid grid = {container, tiles, count};
	struct cells finest = finest_cells(container);
	pack_columns(&grid, container->columns ? finest.columns : best_columns(&grid, finest),
	             finest.rows);
	if (!container->columns) {
		close_holes(&grid);
	}
	give_pixels(&grid);
}

int grid_layout_columns(const struct container *container, const struct tile *tiles, size_t count) {
	int columns = 1;
	for (size_t i = 0; i < count; i++) {
		columns = MAX(columns, MAX(tiles[i].column - 1, 0) + tiles[i].columns);
	}
	return container->columns ? container->columns : MIN(columns, CELLS_MAX);
}

/* A tile that would reach past the right edge moves left. Empty if it cannot have the cells. */
static struct box take_named_cells(struct cells *cells, const struct tile *tile) {
	int columns = MIN(tile->columns, cells->columns);
	int x = MIN(tile->column - 1, cells->columns - columns), y = tile->row - 1;
	struct box box = {x, y, x + columns, y + tile->rows};
	return tile->column && cells_take(cells, box) ? box : (struct box){0};
}

bool grid_layout_place_cells(const struct container *container, struct tile *tiles, size_t count) {
	struct grid grid = {
		container, tiles, count, {grid_layout_columns(container, tiles, count), CELLS_MAX}};
	for (size_t i = 0; i < count; i++) {
		if (tiles[i].row + tiles[i].rows - 1 > CELLS_MAX) {
			return false;
		}
		tiles[i].box = take_named_cells(&grid.cells, &tiles[i]);
	}
	int rows = 1;
	for (size_t i = 0; i < count; i++) {
		struct box *box = &tiles[i].box;
		if (box_empty(*box)) {
			*box =
				cells_place(&grid.cells, MIN(tiles[i].columns, grid.cells.columns), tiles[i].rows);
		}
		if (box_empty(*box)) {
			return false;
		}
		rows = MAX(rows, box->y1);
	}
	grid.cells.rows = rows;
	give_pixels(&grid);
	for (size_t i = 0; i < count; i++) {
		if (box_width(tiles[i].box) < FIXED_MIN_WIDTH ||
		    box_height(tiles[i].box) < TILE_MIN_STRIP_HEIGHT) {
			return false;
		}
	}
	return true;
}
