/*
 * Times the rasterizer on the grid of shapes, paints and sizes that Blend2D measures itself with,
 * against Blend2D or else Cairo, and prints Markdown tables of how many times as fast it is.
 * Usage: grid [--rounds N] [WORD...]. With words, it runs and lists the cells whose names have all
 * of them, as in `grid stroke polygon-10 /64`.
 */

#include "base/budget.h"
#include "grid.h"
#include "raster/kernels.h"
#include "tests/bench/measure.h"

#define SIZE_COUNT 6
#define SMALLEST_SIZE 8
#define ROW_COUNT (2 * FIGURE_COUNT)
#define CELL_COUNT (ROW_COUNT * STYLE_COUNT * SIZE_COUNT)
/* Enough that no branch predictor learns them. */
#define ITEM_COUNT 4096
#define CHECKED_ITEMS 40
#define ROUND_SECONDS 0.0015
#define MAX_DIFFERENCE 0.05

static const char *const figure_names[] = {"aligned",      "unaligned", "turned",     "round",
                                           "turned-round", "polygon-3", "polygon-10", "polygon-40"};
static const char *const style_names[] = {"solid", "linear",  "radial",
                                          "conic", "nearest", "bilinear"};

struct result {
	int row, style, size_index;
	char name[64];
	double ratio, difference;
};

struct grid {
	const struct library *libraries[2];
	int rounds;
	struct budget budget;
	struct surface surface, reference;
	struct item items[ITEM_COUNT];
	struct point corners[ITEM_COUNT * MAX_CORNERS];
	struct result results[CELL_COUNT];
	int result_count;
};

/* Smooth and seamless, so that libraries agree on it however they round a position. */
static struct bitmap *make_sprite(struct budget *budget, int size, int number) {
	struct bitmap *sprite = bitmap_create(budget, BITMAP_ARGB, size, size);
	CHECK(sprite);
	for (int y = 0; y < size; y++) {
		uint32_t *row = bitmap_row(sprite, y), down = abs(2 * y - size) * 100 / size;
		for (int x = 0; x < size; x++) {
			uint32_t across = abs(2 * x - size) * 100 / size, alpha = 250 - (across + down) / 2;
			row[x] = alpha << 24 | (40 + across) << 16 | (40 + down) << 8 | (30 + 40 * number);
		}
	}
	return sprite;
}

static void make_item(struct item *item, const struct cell *cell, struct point *corners,
                      uint64_t *seed) {
	static const int corner_counts[FIGURE_COUNT] = {[FIGURE_POLYGON_3] = 3, 10, 40};
	int size = cell->size;
	*item = (struct item){.corners = corners, .corner_count = corner_counts[cell->figure]};
	double x = random_real(seed, 0, GRID_WIDTH - size),
		   y = random_real(seed, 0, GRID_HEIGHT - size);
	item->rect = cell->figure == FIGURE_ALIGNED ? (struct rect){floor(x), floor(y), size, size}
	                                            : (struct rect){x, y, size, size};
	if (cell->figure == FIGURE_ROUND || cell->figure == FIGURE_TURNED_ROUND) {
		item->radius = fmin(random_real(seed, 4, 40), size / 2.0);
	}
	if (cell->figure == FIGURE_TURNED || cell->figure == FIGURE_TURNED_ROUND) {
		item->degrees = random_real(seed, 0, 360);
	}
	for (int i = 0; i < item->corner_count; i++) {
		corners[i].x = x + random_real(seed, 0, size);
		corners[i].y = y + random_real(seed, 0, size);
	}
	/* The stops share an alpha, since only scanout premultiplies before it interpolates. */
	uint32_t alpha = (uint32_t)random_int(seed, 1, 254) << 24;
	for (int i = 0; i < STOP_COUNT; i++) {
		item->stops[i] = (struct gradient_stop){i / 2.0, alpha | (random_next(seed) & 0xffffff)};
	}
	item->sprite = random_int(seed, 0, SPRITE_COUNT - 1);
}

/* Returns the seconds for each item. */
static double draw_items(const struct grid *grid, int library, void *state, int first, int count) {
	double start = thread_seconds();
	for (int i = first; i < first + count; i++) {
		grid->libraries[library]->draw(state, &grid->items[i % ITEM_COUNT]);
	}
	return (thread_seconds() - start) / count;
}

/* This also warms the caches, and compiles Blend2D's pipelines. */
static double compare_pictures(const struct grid *grid, void *const states[2]) {
	for (int library = 0; library < 2; library++) {
		surface_copy(&grid->reference, &grid->surface);
		surface_fill(&grid->surface, 0xff000000);
		draw_items(grid, library, states[library], 0, CHECKED_ITEMS);
	}
	return picture_difference(&grid->surface, &grid->reference);
}

/* Each round draws new items with both libraries, which take turns to go first. */
static void race(const struct grid *grid, void *const states[2], double seconds[2], double *ratio) {
	double samples[2][MAX_ROUNDS], ratios[MAX_ROUNDS];
	double estimate = draw_items(grid, 1, states[1], 0, 8) + draw_items(grid, 0, states[0], 0, 8);
	int count = (int)ceil(2 * ROUND_SECONDS / estimate);
	for (int round = 0; round < grid->rounds; round++) {
		for (int turn = 0; turn < 2; turn++) {
			int library = (round + turn) % 2;
			samples[library][round] =
				draw_items(grid, library, states[library], round * count, count);
		}
		ratios[round] = samples[1][round] / samples[0][round];
	}
	seconds[0] = median(samples[0], grid->rounds);
	seconds[1] = median(samples[1], grid->rounds);
	*ratio = median(ratios, grid->rounds);
}

static void run_cell(struct grid *grid, struct result result, bool listed) {
	struct cell cell = {result.row / FIGURE_COUNT, result.row % FIGURE_COUNT, result.style,
	                    SMALLEST_SIZE << result.size_index};
	for (int i = 0; i < SPRITE_COUNT; i++) {
		cell.sprites[i] = make_sprite(&grid->budget, cell.size, i);
	}
	uint64_t seed = 1;
	for (int i = 0, used = 0; i < ITEM_COUNT; used += grid->items[i++].corner_count) {
		make_item(&grid->items[i], &cell, grid->corners + used, &seed);
	}
	void *states[] = {grid->libraries[0]->create(&grid->surface, &cell),
	                  grid->libraries[1]->create(&grid->surface, &cell)};
	if (states[1]) {
		double seconds[2];
		result.difference = compare_pictures(grid, states);
		race(grid, states, seconds, &result.ratio);
		grid->results[grid->result_count++] = result;
		if (listed) {
			printf("%-36s %9.0f ns against %9.0f: %5.2fx, %.1f%% apart\n", result.name,
			       seconds[0] * 1e9, seconds[1] * 1e9, result.ratio, 100 * result.difference);
		}
		grid->libraries[1]->destroy(states[1]);
	}
	grid->libraries[0]->destroy(states[0]);
	for (int i = 0; i < SPRITE_COUNT; i++) {
		bitmap_unref(cell.sprites[i]);
	}
}

static const char *row_verb(int row) {
	return row < FIGURE_COUNT ? "fill" : "stroke";
}

static void run_cells(struct grid *grid, char **words) {
	for (int i = 0; i < CELL_COUNT; i++) {
		struct result result = {i / SIZE_COUNT / STYLE_COUNT, i / SIZE_COUNT % STYLE_COUNT,
		                        i % SIZE_COUNT};
		snprintf(result.name, sizeof result.name, "%s/%s/%s/%d", row_verb(result.row),
		         figure_names[result.row % FIGURE_COUNT], style_names[result.style],
		         SMALLEST_SIZE << result.size_index);
		char **word = words;
		while (*word && strstr(result.name, *word)) {
			word++;
		}
		if (!*word) {
			run_cell(grid, result, *words);
		}
	}
}

/* Of the cells in that row, with that paint and of that size. -1 stands for any. */
static double geometric_mean(const struct grid *grid, int row, int style, int size_index) {
	double sum = 0, count = 0;
	for (int i = 0; i < grid->result_count; i++) {
		const struct result *result = &grid->results[i];
		if ((row < 0 || row == result->row) && (style < 0 || style == result->style) &&
		    (size_index < 0 || size_index == result->size_index)) {
			sum += log(result->ratio);
			count++;
		}
	}
	return count ? exp(sum / count) : NAN;
}

static void print_row(const struct grid *grid, int row) {
	printf("| %-6s %-12s |", row < 0 ? "all" : row_verb(row),
	       row < 0 ? "shapes" : figure_names[row % FIGURE_COUNT]);
	for (int i = 0; i < STYLE_COUNT + SIZE_COUNT; i++) {
		double mean = i < STYLE_COUNT ? geometric_mean(grid, row, i, -1)
		                              : geometric_mean(grid, row, -1, i - STYLE_COUNT);
		printf(isnan(mean) ? "      |" : " %.2f |", mean);
	}
	putchar('\n');
}

/* False if the libraries drew different pictures. */
static bool report(const struct grid *grid) {
	printf("| Times %s | Solid | Linear | Radial | Conic | Nearest | Bilinear "
	       "| 8 | 16 | 32 | 64 | 128 | 256 |\n"
	       "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
	       grid->libraries[1]->name);
	for (int row = -1; row < ROW_COUNT; row++) {
		if (!isnan(geometric_mean(grid, row, -1, -1))) {
			print_row(grid, row);
		}
	}
	const struct result *slowest = grid->results, *furthest = grid->results;
	int behind = 0;
	for (const struct result *result = grid->results; result < grid->results + grid->result_count;
	     result++) {
		slowest = result->ratio < slowest->ratio ? result : slowest;
		furthest = result->difference <= furthest->difference ? furthest : result;
		behind += result->ratio < 1;
	}
	printf("\nKernels: %s. Geometric mean of %d cells: %.2fx. Behind in %d; the slowest is %s, at "
	       "%.2fx.\nThe pictures differ by at most %.1f%%, in %s.\n",
	       kernels_name(), grid->result_count, geometric_mean(grid, -1, -1, -1), behind,
	       slowest->name, slowest->ratio, 100 * furthest->difference, furthest->name);
	return furthest->difference <= MAX_DIFFERENCE;
}

int main(int argc, char **argv) {
	static struct grid grid;
	grid.libraries[0] = &scanout_library;
	grid.libraries[1] = blend2d_library.create ? &blend2d_library : &cairo_library;
	grid.rounds = take_rounds(&argv, 9);
	grid.surface = allocate_surface(GRID_WIDTH, GRID_HEIGHT);
	grid.reference = allocate_surface(GRID_WIDTH, GRID_HEIGHT);
	budget_init(&grid.budget, 64 << 20);
	CHECK(kernels_select(getenv("SCANOUT_SIMD")));
	run_cells(&grid, argv + 1);
	CHECK_THAT(grid.result_count, "%s", "no cell has all of those words");
	return report(&grid) ? 0 : 1;
}
