/* Rows and columns. A length here is along the line: a width in a row, and a height in a column. */

#include "layout/line_layout.h"

static double along(const struct container *container, struct point size) {
	return container->layout == LAYOUT_ROW ? size.x : size.y;
}

static double line_length(const struct container *container) {
	return along(container,
	             (struct point){box_width(container->area), box_height(container->area)});
}

static bool grows(const struct container *container, const struct tile *tile) {
	return tile->grow > 0 && along(container, tile->fixed) == 0;
}

/* The whole length of a tile that does not grow, and the least of one that does. */
static double base_length(const struct container *container, const struct tile *tile) {
	if (grows(container, tile)) {
		struct point smallest = {TILE_MIN_WIDTH, TILE_MIN_STRIP_HEIGHT};
		return fmax(along(container, tile->least), along(container, smallest) - container->gap);
	}
	double fixed = along(container, tile->fixed);
	return fmin(fixed > 0 ? fixed : along(container, tile->natural), line_length(container));
}

size_t line_layout_fill(const struct container *container, const struct tile *tiles, size_t count,
                        int limit) {
	double left = line_length(container) + container->gap;
	for (size_t i = 0; i < count; i++) {
		left -= base_length(container, &tiles[i]) + container->gap;
		if (i > 0 && (left < 0 || i == (size_t)limit)) {
			return i;
		}
	}
	return count;
}

/*
 * The length of one share of `grow`. A tile whose shares come to less than its base length takes
 * that instead, which leaves less for the others, so this repeats until no more tiles fall short.
 */
static double share_length(const struct container *container, const struct tile *tiles,
                           size_t count) {
	for (double share = INFINITY;;) {
		double left = line_length(container) - container->gap * ((double)count - 1), shares = 0;
		for (size_t i = 0; i < count; i++) {
			double base = base_length(container, &tiles[i]);
			if (grows(container, &tiles[i]) && tiles[i].grow * share > base) {
				shares += tiles[i].grow;
			} else {
				left -= base;
			}
		}
		double next = shares > 0 ? fmin(left / shares, 1e300) : 0;
		if (next >= share) {
			return share;
		}
		share = next;
	}
}

void line_layout_place(const struct container *container, struct tile *tiles, size_t count) {
	double share = share_length(container, tiles, count), end = line_length(container), at = 0;
	for (size_t i = 0; i < count; i++) {
		struct tile *tile = &tiles[i];
		double length =
			fmax(base_length(container, tile), grows(container, tile) ? tile->grow * share : 0);
		int from = (int)round(fmin(at, end)), to = (int)round(fmin(at + length, end));
		struct box box = container->area;
		tile->box = container->layout == LAYOUT_ROW
		                ? (struct box){box.x0 + from, box.y0, box.x0 + to, box.y1}
		                : (struct box){box.x0, box.y0 + from, box.x1, box.y0 + to};
		/* Tiles of one share can differ by a pixel, and must still get the same type. */
		double cell = floor(fmin(length, end));
		tile->cell = container->layout == LAYOUT_ROW ? (struct point){cell, box_height(box)}
		                                             : (struct point){box_width(box), cell};
		at += length + container->gap;
	}
}
