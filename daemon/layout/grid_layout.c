#include "layout/grid_layout.h"

#include <string.h>

#include "layout/cells.h"

/* The smallest legible tile, in pixels: a label over a number. */
#define MIN_WIDTH 60
#define MIN_HEIGHT 30
/* In a single column, the label can go beside the number. */
#define MIN_STRIP_HEIGHT 15
/* Logs and tables need several words on several lines. */
#define MIN_PROSE_WIDTH 104
#define MIN_PROSE_HEIGHT 56

#define BEST_ASPECT 1.3

/* The tiles of one turn. Until they get their pixels, their boxes count cells. */
struct layout {
	struct tile *tiles;
	size_t count;
	const struct theme *theme;
	struct grid grid;
	int row_width[GRID_MAX]; /* How many cells share each row's pixels. */
};

static struct grid finest_grid(const struct theme *theme) {
	int columns = CLAMP(box_width(theme->area) / MIN_WIDTH, 1, GRID_MAX);
	int rows = box_height(theme->area) / (theme->columns == 1 ? MIN_STRIP_HEIGHT : MIN_HEIGHT);
	return (struct grid){.columns = theme->columns ? theme->columns : columns,
	                     .rows = CLAMP(rows, 1, GRID_MAX)};
}

static int cells_for(int pixels, int all_pixels, int all_cells) {
	return (pixels * all_cells + all_pixels - 1) / all_pixels;
}

static struct box asked_span(const struct tile *tile) {
	const struct value *span = record_find(tile->record, F_SPAN);
	return span ? (struct box){0, 0, (int)span[1].number, (int)span[2].number}
	            : (struct box){0, 0, 1, 1};
}

static struct box span_in(const struct grid *grid, const struct tile *tile, struct box area) {
	struct box span = asked_span(tile);
	if (record_op(tile->record) == OP_LOG || record_op(tile->record) == OP_TABLE) {
		span.x1 = MAX(span.x1, cells_for(MIN_PROSE_WIDTH, box_width(area), grid->columns));
		span.y1 = MAX(span.y1, cells_for(MIN_PROSE_HEIGHT, box_height(area), grid->rows));
	}
	return box_intersect(span, (struct box){0, 0, grid->columns, grid->rows});
}

/* Places tiles in an empty grid until one finds no room, or would pass `max_cells` in all. */
static size_t pack(struct layout *layout, int max_cells) {
	int cells = 0;
	for (size_t i = 0; i < layout->count; i++) {
		struct tile *tile = &layout->tiles[i];
		struct box span = span_in(&layout->grid, tile, layout->theme->area);
		cells += (int)box_area(span);
		tile->box = grid_place(&layout->grid, span.x1, span.y1);
		if (box_empty(tile->box) || (cells > max_cells && i > 0)) {
			return i;
		}
	}
	return layout->count;
}

static bool pack_all(struct layout *layout, int columns, int rows) {
	layout->grid = (struct grid){.columns = columns, .rows = rows};
	for (int y = 0; y < rows; y++) {
		layout->row_width[y] = columns;
	}
	return pack(layout, GRID_MAX * GRID_MAX) == layout->count;
}

/* Last rows of single cells that would end under half full go 4, 3, 3, 3 and not 4, 4, 4, 1. */
static void even_rows(struct layout *layout) {
	struct grid *grid = &layout->grid;
	int top = 0, count = 0;
	for (size_t i = 0; i < layout->count; i++) {
		struct box cells = layout->tiles[i].box;
		top = box_area(cells) > 1 ? MAX(top, cells.y1) : top;
	}
	for (size_t i = 0; i < layout->count; i++) {
		count += layout->tiles[i].box.y0 >= top;
	}
	int rows = grid->rows - top;
	if (count < rows || 2 * (rows * grid->columns - count) <= grid->columns) {
		return;
	}
	memset(&grid->taken[top], 0, rows * sizeof *grid->taken);
	int x = 0, row = 0;
	for (size_t i = 0; i < layout->count; i++) {
		struct box *cells = &layout->tiles[i].box;
		if (cells->y0 >= top) {
			*cells = (struct box){x, top + row, x + 1, top + row + 1};
			grid_take(grid, *cells);
			x = (x + 1) % (count / rows + (row < count % rows));
			row += x == 0;
		}
	}
}

/* A short row that no tall tile crosses is shared out among the tiles that it has. */
static void stretch_rows(struct layout *layout) {
	bool crossed[GRID_MAX] = {0};
	for (size_t i = 0; i < layout->count; i++) {
		struct box cells = layout->tiles[i].box;
		for (int y = cells.y0; box_height(cells) > 1 && y < cells.y1; y++) {
			crossed[y] = true;
		}
	}
	for (int y = 0; y < layout->grid.rows; y++) {
		int used = __builtin_popcountll(layout->grid.taken[y]);
		if (!crossed[y] && used > 0 && used < layout->grid.columns) {
			layout->row_width[y] = used;
			grid_take(&layout->grid, (struct box){used, y, layout->grid.columns, y + 1});
		}
	}
}

static bool grow(struct layout *layout, struct box *cells) {
	struct box b = *cells;
	const struct box sides[] = {
		{b.x0, b.y1, b.x1, b.y1 + 1},
		{b.x1, b.y0, b.x1 + 1, b.y1},
		{b.x0 - 1, b.y0, b.x0, b.y1},
		{b.x0, b.y0 - 1, b.x1, b.y0},
	};
	for (size_t i = 0; layout->row_width[b.y0] == layout->grid.columns && i < 4; i++) {
		if (grid_take(&layout->grid, sides[i])) {
			*cells = box_union(b, sides[i]);
			return true;
		}
	}
	return false;
}

static void close_holes(struct layout *layout) {
	even_rows(layout);
	stretch_rows(layout);
	for (bool grew = true; grew && grid_count_free(&layout->grid) > 0;) {
		grew = false;
		for (size_t i = layout->count; i-- > 0;) {
			grew |= grow(layout, &layout->tiles[i].box);
		}
	}
}

/* Packs into as few rows as it takes. A span is cut short only where the screen has no more. */
static bool pack_columns(struct layout *layout, int columns, int max_rows) {
	int cells = 0, tallest = 1;
	for (size_t i = 0; i < layout->count; i++) {
		struct box span = asked_span(&layout->tiles[i]);
		cells += MIN(span.x1, columns) * MIN(span.y1, max_rows);
		tallest = MAX(tallest, MIN(span.y1, max_rows));
	}
	for (int rows = MAX(tallest, (cells + columns - 1) / columns); rows <= max_rows; rows++) {
		if (pack_all(layout, columns, rows)) {
			return true;
		}
	}
	return false;
}

/* Large cells of a good shape are best, with few to spare and none left as holes. */
static double judge(struct layout *layout) {
	const struct grid *grid = &layout->grid;
	double w = (double)box_width(layout->theme->area) / grid->columns;
	double h = (double)box_height(layout->theme->area) / grid->rows;
	double cells = grid->columns * grid->rows, spare = grid_count_free(grid);
	close_holes(layout);
	double size = fmin(w / BEST_ASPECT, h);
	return pow(size, 0.7) * pow(w * h, 0.15) * (1 - 0.6 * spare / cells) *
	       (grid_count_free(grid) > 0 ? 0.5 : 1);
}

static int best_columns(struct layout *layout, struct grid finest) {
	int widest = 1, side_by_side = 0;
	for (size_t i = 0; i < layout->count; i++) {
		widest = MAX(widest, asked_span(&layout->tiles[i]).x1);
		side_by_side += asked_span(&layout->tiles[i]).x1;
	}
	int best = finest.columns;
	double best_score = 0;
	for (int columns = MIN(widest, finest.columns); columns <= MIN(side_by_side, finest.columns);
	     columns++) {
		double score = pack_columns(layout, columns, finest.rows) ? judge(layout) : 0;
		if (score > best_score) {
			best = columns;
			best_score = score;
		}
	}
	return best;
}

/* The pixel where a cell starts, when `count` of them and their gaps share `length`. */
static int edge(int start, int length, int gap, int index, int count) {
	return start + (length + gap) * index / count;
}

static void give_pixels(struct layout *layout) {
	struct box area = layout->theme->area;
	int columns = layout->grid.columns, rows = layout->grid.rows;
	int shorter = MIN(box_width(area), box_height(area));
	int cell = MIN(box_width(area) / columns, box_height(area) / rows);
	int gap = (int)lround(fmin(0.0195 * shorter, 0.07 * cell));
	int margin = shorter < 100 ? 0 : gap;
	int x = area.x0 + margin, w = box_width(area) - 2 * margin;
	int y = area.y0 + margin, h = box_height(area) - 2 * margin;
	for (size_t i = 0; i < layout->count; i++) {
		struct tile *tile = &layout->tiles[i];
		struct box cells = tile->box;
		int across = layout->row_width[cells.y0];
		tile->box = (struct box){
			edge(x, w, gap, cells.x0, across),
			edge(y, h, gap, cells.y0, rows),
			edge(x, w, gap, cells.x1, across) - gap,
			edge(y, h, gap, cells.y1, rows) - gap,
		};
		tile->cell.x = edge(-gap, w, gap, 1, columns);
		tile->cell.y = edge(-gap, h, gap, 1, rows);
	}
}

/* The tiles are known to fit in the finest grid. */
static void arrange_turn(struct layout *layout) {
	struct grid finest = finest_grid(layout->theme);
	bool fixed = layout->theme->columns;
	pack_columns(layout, fixed ? finest.columns : best_columns(layout, finest), finest.rows);
	if (!fixed) {
		close_holes(layout);
	}
	give_pixels(layout);
}

/* The turn that starts with `tiles`. */
static struct layout next_turn(struct tile *tiles, size_t count, const struct theme *theme,
                               int max_cells) {
	struct layout layout = {tiles, count, theme, finest_grid(theme)};
	layout.count = pack(&layout, max_cells);
	return layout;
}

static unsigned count_turns(struct tile *tiles, size_t count, const struct theme *theme,
                            int max_cells) {
	unsigned turns = 0;
	for (size_t done = 0; done < count; turns++) {
		done += next_turn(tiles + done, count - done, theme, max_cells).count;
	}
	return turns;
}

/* The fewest cells a turn that add no turn, so that five tiles go as 3 and 2, not as 4 and 1. */
static int even_share(struct tile *tiles, size_t count, const struct theme *theme, unsigned turns) {
	struct grid finest = finest_grid(theme);
	int low = 1, high = finest.columns * finest.rows;
	while (turns > 1 && low < high) {
		int middle = (low + high) / 2;
		if (count_turns(tiles, count, theme, middle) == turns) {
			high = middle;
		} else {
			low = middle + 1;
		}
	}
	return high;
}

static void hide(struct tile *tiles, size_t count) {
	for (size_t i = 0; i < count; i++) {
		tiles[i] = (struct tile){.record = tiles[i].record};
	}
}

unsigned tiles_arrange(struct tile *tiles, size_t count, const struct theme *theme, unsigned turn) {
	if (count == 0 || box_empty(theme->area)) {
		hide(tiles, count);
		return 1;
	}
	unsigned turns = count_turns(tiles, count, theme, GRID_MAX * GRID_MAX);
	int share = even_share(tiles, count, theme, turns);
	struct layout layout = {0};
	size_t first = 0;
	for (unsigned i = 0; i <= turn % turns; i++) {
		first += layout.count;
		layout = next_turn(tiles + first, count - first, theme, share);
	}
	hide(tiles, count);
	arrange_turn(&layout);
	return turns;
}
