#include "layout/cells.h"

static uint64_t row_mask(int x0, int x1) {
	return UINT64_MAX >> (GRID_MAX - (x1 - x0)) << x0;
}

bool grid_take(struct grid *grid, struct box cells) {
	if (!box_contains((struct box){0, 0, grid->columns, grid->rows}, cells)) {
		return false;
	}
	uint64_t mask = row_mask(cells.x0, cells.x1);
	for (int y = cells.y0; y < cells.y1; y++) {
		if (grid->taken[y] & mask) {
			return false;
		}
	}
	for (int y = cells.y0; y < cells.y1; y++) {
		grid->taken[y] |= mask;
	}
	return true;
}

struct box grid_place(struct grid *grid, int columns, int rows) {
	uint64_t full = row_mask(0, grid->columns);
	while (grid->first_open_row < grid->rows && grid->taken[grid->first_open_row] == full) {
		grid->first_open_row++;
	}
	for (int y = grid->first_open_row; y + rows <= grid->rows; y++) {
		for (uint64_t open = ~grid->taken[y] & full; open; open &= open - 1) {
			int x = __builtin_ctzll(open);
			struct box cells = {x, y, x + columns, y + rows};
			if (grid_take(grid, cells)) {
				return cells;
			}
		}
	}
	return (struct box){0};
}

int grid_count_free(const struct grid *grid) {
	int count = grid->columns * grid->rows;
	for (int y = 0; y < grid->rows; y++) {
		count -= __builtin_popcountll(grid->taken[y]);
	}
	return count;
}
