#include "layout/layout.h"

#include <ctype.h>
#include <string.h>

#include "layout/grid_layout.h"
#include "layout/line_layout.h"

/* A tile with a fixed side keeps it, in the middle of its place, if the place is large enough. */
static void keep_fixed_size(struct tile *tile) {
	struct box *box = &tile->box;
	if (tile->fixed.x > 0 && tile->fixed.x < box_width(*box)) {
		int width = (int)fmax(round(tile->fixed.x), 1);
		box->x0 += (box_width(*box) - width) / 2;
		box->x1 = box->x0 + width;
	}
	if (tile->fixed.y > 0 && tile->fixed.y < box_height(*box)) {
		int height = (int)fmax(round(tile->fixed.y), 1);
		box->y0 += (box_height(*box) - height) / 2;
		box->y1 = box->y0 + height;
	}
	tile->cell.x = fmin(tile->cell.x, box_width(*box));
	tile->cell.y = fmin(tile->cell.y, box_height(*box));
}

/* How many of the first tiles go into one turn, when a turn holds `limit` at most. */
static size_t fill_turn(const struct container *container, struct tile *tiles, size_t count,
                        int limit) {
	return container->layout == LAYOUT_GRID ? grid_layout_fill(container, tiles, count, limit)
	                                        : line_layout_fill(container, tiles, count, limit);
}

static unsigned count_turns(const struct container *container, struct tile *tiles, size_t count,
                            int limit) {
	unsigned turns = 0;
	for (size_t done = 0; done < count; turns++) {
		done += fill_turn(container, tiles + done, count - done, limit);
	}
	return turns;
}

/* The lowest limit that needs no more turns, so that five tiles go as 3 and 2, not as 4 and 1. */
static int even_limit(const struct container *container, struct tile *tiles, size_t count,
                      unsigned turns) {
	int low = 1, high = GRID_LAYOUT_MAX_CELLS;
	while (turns > 1 && low < high) {
		int middle = (low + high) / 2;
		if (count_turns(container, tiles, count, middle) == turns) {
			high = middle;
		} else {
			low = middle + 1;
		}
	}
	return high;
}

static void hide(struct tile *tiles, size_t count) {
	for (size_t i = 0; i < count; i++) {
		tiles[i].box = (struct box){0};
		tiles[i].cell = (struct point){0};
	}
}

static bool has_fixed_cells(const struct container *container, const struct tile *tiles,
                            size_t count) {
	for (size_t i = 0; container->layout == LAYOUT_GRID && i < count; i++) {
		if (tiles[i].column) {
			return true;
		}
	}
	return false;
}

/* Where a grid of fixed cells would be too fine to read, its tiles go in a grid that fits. */
static void loosen(struct container *container, struct tile *tiles, size_t count) {
	int columns = grid_layout_columns(container, tiles, count);
	for (size_t i = 0; i < count; i++) {
		tiles[i].columns = tiles[i].columns > 1 && 2 * tiles[i].columns >= columns ? 2 : 1;
		tiles[i].rows = 1;
		tiles[i].column = tiles[i].row = 0;
	}
	container->columns = 0;
}

static unsigned arrange_in_turns(const struct container *container, struct tile *tiles,
                                 size_t count, unsigned turn) {
	unsigned turns = count_turns(container, tiles, count, GRID_LAYOUT_MAX_CELLS);
	int limit = even_limit(container, tiles, count, turns);
	size_t first = 0, shown = 0;
	for (unsigned i = 0; i <= turn % turns; i++) {
		first += shown;
		shown = fill_turn(container, tiles + first, count - first, limit);
	}
	hide(tiles, count);
	if (container->layout == LAYOUT_GRID) {
		grid_layout_place(container, tiles + first, shown);
	} else {
		line_layout_place(container, tiles + first, shown);
	}
	return turns;
}

unsigned layout_arrange(struct container *container, struct tile *tiles, size_t count,
                        unsigned turn) {
	unsigned turns = 1;
	if (count == 0 || box_empty(container->area)) {
		hide(tiles, count);
	} else if (!has_fixed_cells(container, tiles, count)) {
		turns = arrange_in_turns(container, tiles, count, turn);
	} else if (!grid_layout_place_cells(container, tiles, count)) {
		loosen(container, tiles, count);
		turns = arrange_in_turns(container, tiles, count, turn);
	}
	for (size_t i = 0; i < count; i++) {
		keep_fixed_size(&tiles[i]);
	}
	return turns;
}

struct point layout_measure(const struct container *container, const struct tile *tiles,
                            size_t count) {
	if (count == 0) {
		return (struct point){0};
	}
	struct point sum = {0}, most = {0};
	for (size_t i = 0; i < count; i++) {
		struct point size = {tiles[i].fixed.x > 0 ? tiles[i].fixed.x : tiles[i].natural.x,
		                     tiles[i].fixed.y > 0 ? tiles[i].fixed.y : tiles[i].natural.y};
		size = (struct point){size.x + container->gap, size.y + container->gap};
		sum = (struct point){sum.x + size.x, sum.y + size.y};
		most = (struct point){fmax(most.x, size.x), fmax(most.y, size.y)};
	}
	if (container->layout == LAYOUT_GRID) {
		double fitting = fmax(floor((box_width(container->area) + container->gap) / most.x), 1);
		double columns = container->columns ? container->columns : fmin(fitting, (double)count);
		sum = (struct point){columns * most.x, ceil((double)count / columns) * most.y};
	}
	return (struct point){(container->layout == LAYOUT_COLUMN ? most.x : sum.x) - container->gap,
	                      (container->layout == LAYOUT_ROW ? most.y : sum.y) - container->gap};
}

/* Compares the numbers that two texts start with, and moves both past them. */
static int compare_numbers(const char **a, const char **b) {
	const char *first = *a + strspn(*a, "0"), *second = *b + strspn(*b, "0");
	size_t length = strspn(first, "0123456789"), other = strspn(second, "0123456789");
	*a = first + length;
	*b = second + other;
	return length == other ? memcmp(first, second, length) : length < other ? -1 : 1;
}

int layout_compare_ids(const char *a, const char *b) {
	const char *first = a, *second = b;
	int order = 0;
	while (order == 0 && (*first || *second)) {
		order = isdigit((unsigned char)*first) && isdigit((unsigned char)*second)
		            ? compare_numbers(&first, &second)
		            : (unsigned char)*first++ - (unsigned char)*second++;
	}
	/* Ids such as a7 and a07 differ only in their zeros, and still need one order. */
	return order ? order : strcmp(a, b);
}
