/*
 * The search claims whole runs of a row. It has no stack: the runs whose neighbours are still to
 * be looked at are bits in a second bitmap, so the memory is fixed whatever the region's shape.
 */

#include "raster/flood.h"

#include <stdlib.h>

#include "base/budget.h"
#include "raster/bits.h"
#include "raster/shape.h"

/* Pixels to look at in one flood_advance, and what each run counts for beside its pixels. */
#define TURN_PIXELS 400000
#define RUN_PIXELS 24

struct flood_row {
	int pending_count;
	int recent_word; /* Where a pending run was last marked, and the next is likely to be. */
};

/* Columns and rows count from the corner of `canvas`. */
struct flood {
	struct surface canvas;
	int width, height, stride_words;
	uint32_t color;
	int tolerance;
	bool diagonal;
	uint64_t *claimed;
	uint64_t *pending; /* The first pixel of each such run. */
	struct flood_row *rows;
	size_t pending_count;
	int row; /* Where the search is. */
	int64_t effort;
	struct box bounds;
};

static uint64_t *words_of(const struct flood *flood, uint64_t *bits, int y) {
	return bits + (size_t)y * flood->stride_words;
}

static void set_bits(uint64_t *words, int x, int end) {
	for (; x < end; x = (x | 63) + 1) {
		words[x / 64] |= UINT64_MAX >> (64 - MIN(end - x, 64)) << x % 64;
	}
}

static inline bool matches(const struct flood *flood, uint32_t pixel) {
	if (pixel == flood->color) {
		return true;
	}
	for (int shift = 0; shift < 24; shift += 8) {
		if (abs((int)(pixel >> shift & 0xff) - (int)(flood->color >> shift & 0xff)) >
		    flood->tolerance) {
			return false;
		}
	}
	return true;
}

static const uint32_t *pixels_of(const struct flood *flood, int y) {
	return flood->canvas.pixels + y * flood->canvas.stride_pixels;
}

/* Claims the run around a matching pixel, and returns its end. */
static int claim(struct flood *flood, int x, int y) {
	const uint32_t *pixels = pixels_of(flood, y);
	int start = x, end = x + 1;
	while (start > 0 && matches(flood, pixels[start - 1])) {
		start--;
	}
	while (end < flood->width && matches(flood, pixels[end])) {
		end++;
	}
	set_bits(words_of(flood, flood->claimed, y), start, end);
	set_bits(words_of(flood, flood->pending, y), start, start + 1);
	flood->rows[y].pending_count++;
	flood->rows[y].recent_word = start / 64;
	flood->pending_count++;
	flood->effort += end - start + RUN_PIXELS;
	flood->bounds = box_union(flood->bounds, (struct box){start, y, end, y + 1});
	return end;
}

static void claim_beside(struct flood *flood, int start, int end, int y) {
	if (y < 0 || y >= flood->height) {
		return;
	}
	const uint64_t *claimed = words_of(flood, flood->claimed, y);
	const uint32_t *pixels = pixels_of(flood, y);
	for (int x = start; (x = find_bit(claimed, x, end, false)) < end;) {
		x = matches(flood, pixels[x]) ? claim(flood, x, y) : x + 1;
	}
}

static int nearest_pending_row(struct flood *flood) {
	for (int distance = 0;; distance++, flood->effort++) {
		int above = flood->row - distance, below = flood->row + distance;
		if (above >= 0 && flood->rows[above].pending_count) {
			return above;
		}
		if (below < flood->height && flood->rows[below].pending_count) {
			return below;
		}
	}
}

/* Returns the run's first column. */
static int take_pending(struct flood *flood, int y) {
	struct flood_row *row = &flood->rows[y];
	uint64_t *words = words_of(flood, flood->pending, y);
	while (!words[row->recent_word]) {
		row->recent_word = row->recent_word + 1 < flood->stride_words ? row->recent_word + 1 : 0;
		flood->effort++;
	}
	uint64_t *word = &words[row->recent_word];
	int x = row->recent_word * 64 + __builtin_ctzll(*word);
	*word &= *word - 1;
	row->pending_count--;
	flood->pending_count--;
	return x;
}

bool flood_advance(struct flood *flood) {
	for (flood->effort = 0; flood->pending_count && flood->effort < TURN_PIXELS;) {
		int y = flood->row = nearest_pending_row(flood);
		int start = take_pending(flood, y);
		int end = find_bit(words_of(flood, flood->claimed, y), start, flood->width, false);
		start = MAX(start - flood->diagonal, 0);
		end = MIN(end + flood->diagonal, flood->width);
		claim_beside(flood, start, end, y - 1);
		claim_beside(flood, start, end, y + 1);
		flood->effort += end - start;
	}
	return !flood->pending_count;
}

struct flood *flood_create(struct budget *budget, const struct surface *canvas, struct box clip,
                           int x, int y, int tolerance, bool diagonal) {
	struct flood *flood = budget_calloc(budget, 1, sizeof *flood);
	clip = box_intersect(clip, canvas->area);
	if (!flood || !box_has_pixel(clip, x, y)) {
		return flood;
	}
	*flood = (struct flood){.canvas = surface_window(canvas, clip),
	                        .width = box_width(clip),
	                        .height = box_height(clip),
	                        .stride_words = (box_width(clip) + 63) / 64,
	                        .color = *surface_at(canvas, x, y),
	                        .tolerance = tolerance,
	                        .diagonal = diagonal,
	                        .row = y - clip.y0};
	size_t words = (size_t)flood->stride_words * flood->height;
	flood->claimed = budget_calloc(budget, words, sizeof *flood->claimed);
	flood->pending = budget_calloc(budget, words, sizeof *flood->pending);
	flood->rows = budget_calloc(budget, flood->height, sizeof *flood->rows);
	if (!flood->claimed || !flood->pending || !flood->rows) {
		flood_destroy(flood);
		return NULL;
	}
	claim(flood, x - clip.x0, y - clip.y0);
	return flood;
}

void flood_destroy(struct flood *flood) {
	if (flood) {
		budget_free(flood->claimed);
		budget_free(flood->pending);
		budget_free(flood->rows);
		budget_free(flood);
	}
}

struct box flood_bounds(const struct flood *flood) {
	struct box box = flood->bounds, area = flood->canvas.area;
	return (struct box){area.x0 + box.x0, area.y0 + box.y0, area.x0 + box.x1, area.y0 + box.y1};
}

static void paint(const struct shape *shape, const struct surface *to,
                  struct rasterizer *rasterizer) {
	const struct flood *flood = *(struct flood **)shape_body(shape);
	struct box visible = box_intersect(shape->bounds, to->area), area = flood->canvas.area;
	int limit = visible.x1 - area.x0;
	for (int y = visible.y0; y < visible.y1; y++) {
		const uint64_t *claimed = words_of(flood, flood->claimed, y - area.y0);
		for (int x = visible.x0 - area.x0, end; (x = find_bit(claimed, x, limit, true)) < limit;
		     x = end) {
			end = find_bit(claimed, x, limit, false);
			shader_fill_span(shape_shader(shape), to, area.x0 + x, area.x0 + end, y);
		}
	}
}

static const struct shape_type flood_type = {.paint = paint};

void drawing_add_flood(struct drawing *drawing, const struct pen *pen, struct flood *flood) {
	shape_add(drawing, pen, &flood_type, flood_bounds(flood), &flood, sizeof flood);
}
