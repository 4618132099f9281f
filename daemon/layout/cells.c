#include "layout/cells.h"

static uint64_t row_mask(int x0, int x1) {
	return x1 > x0 ? UINT64_MAX >> (CELLS_MAX - (x1 - x0)) << x0 : 0;
}

bool cells_take(struct cells *cells, struct box box) {
	if (!box_contains((struct box){0, 0, cells->columns, cells->rows}, box)) {
		return false;
	}
	uint64_t mask = row_mask(box.x0, box.x1);
	for (int y = box.y0; y < box.y1; y++) {
		if (cells->taken[y] & mask) {
			return false;
		}
	}
	for (int y = box.y0; y < box.y1; y++) {
		cells->taken[y] |= mask;
	}
	return true;
}

struct box cells_place(struct cells *cells, int columns, int rows) {
	uint64_t full = row_mask(0, cells->columns);
	while (cells->first_open_row < cells->rows && cells->taken[cells->first_open_row] == full) {
		cells->first_open_row++;
	}
	for (int y = cells->first_open_row; y + rows <= cells->rows; y++) {
		for (uint64_t open = ~cells->taken[y] & full; open; open &= open - 1) {
			int x = __builtin_ctzll(open);
			struct box box = {x, y, x + columns, y + rows};
			if (cells_take(cells, box)) {
				return box;
			}
		}
	}
	return (struct box){0};
}

int cells_count_free(const struct cells *cells) {
	int count = cells->columns * cells->rows;
	for (int y = 0; y < cells->rows; y++) {
		count -= __builtin_popcountll(cells->taken[y]);
	}
	return count;
}
