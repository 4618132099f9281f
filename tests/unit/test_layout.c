#include "check.h"
#include "layout/layout.h"
#include "protocol/limits.h"

static const struct box screens[] = {
	{0, 0, 128, 32},    {0, 0, 128, 64},    {0, 0, 320, 240},   {0, 0, 800, 480}, {0, 0, 1920, 480},
	{0, 0, 1080, 1920}, {0, 0, 3840, 2160}, {37, 91, 700, 300}, {0, 0, 1, 1},     {5, 5, 45, 900},
};

static const struct tile plain = {1, 1, .grow = 1};

static struct tile *make_tiles(size_t count) {
	struct tile *tiles = calloc(count, sizeof *tiles);
	for (size_t i = 0; i < count; i++) {
		tiles[i] = plain;
	}
	return tiles;
}

static void check_turn(const struct tile *tiles, size_t count, const struct container *container,
                       int *shown) {
	struct box area = container->area;
	int least_height = container->layout == LAYOUT_COLUMN ? 13 : 26;
	for (size_t i = 0; i < count; i++) {
		struct box box = tiles[i].box;
		if (box_empty(box)) {
			continue;
		}
		shown[i]++;
		CHECK(box_contains(area, box));
		CHECK(box_width(box) >= MIN(55, box_width(area) * 9 / 10));
		CHECK(box_height(box) >= MIN(least_height, box_height(area) * 9 / 10));
		for (size_t j = 0; j < i; j++) {
			CHECK(box_empty(box_intersect(box, tiles[j].box)));
		}
	}
}

static void test_each_tile_shows_once_legibly_and_alone(void) {
	static const struct tile kinds[] = {
		{1, 1, .grow = 1},
		{1, 1, .grow = 3},
		{1, 1, .grow = 1, .least = {104, 56}},
		{2, 1, .grow = 0.01},
		{1, 2, .grow = 1, .least = {104, 56}},
		{3, 2, .natural = {200, 40}},
		{64, 64, .grow = 1000},
	};
	uint64_t seed = 5;
	for (int round = 0; round < 3000; round++) {
		struct container container = {round % 3, screens[round % ARRAY_LENGTH(screens)], 2};
		size_t count = random_int(&seed, 1, 30);
		int variety = random_int(&seed, 0, ARRAY_LENGTH(kinds) - 1), shown[30] = {0};
		struct tile tiles[30];
		for (size_t i = 0; i < count; i++) {
			tiles[i] = kinds[random_int(&seed, 0, variety)];
		}
		unsigned turns = layout_arrange(&container, tiles, count, 0);
		for (unsigned turn = 0; turn < turns; turn++) {
			CHECK(layout_arrange(&container, tiles, count, 7 * turns + turn) == turns);
			check_turn(tiles, count, &container, shown);
		}
		for (size_t i = 0; i < count; i++) {
			CHECK_THAT(shown[i] == 1, "round %d, tile %zu", round, i);
		}
	}
}

static int64_t covered(const struct tile *tiles, size_t count) {
	int64_t pixels = 0;
	for (size_t i = 0; i < count; i++) {
		pixels += box_area(tiles[i].box);
	}
	return pixels;
}

static void test_a_grid_has_no_holes_and_keeps_its_columns_in_line(void) {
	struct container container = {LAYOUT_GRID, {0, 0, 1280, 720}};
	for (size_t count = 1; count <= 60; count++) {
		struct tile *tiles = make_tiles(count);
		CHECK(layout_arrange(&container, tiles, count, 0) == 1);
		CHECK_THAT(covered(tiles, count) == box_area(container.area), "%zu tiles", count);
		int columns = (int)lround(1280 / tiles[0].cell.x);
		for (size_t i = 1; i < count; i++) {
			struct box before = tiles[i - 1].box, box = tiles[i].box;
			CHECK(box.y0 >= before.y1 || (box.y0 == before.y0 && box.x0 >= before.x1));
			CHECK(box_area(box) <= 2.2 * box_area(tiles[0].box));
			CHECK_THAT(box.x0 == 1280 * lround(box.x0 * columns / 1280.0) / columns, "%zu of %zu",
			           i, count);
		}
		tiles[count / 3].columns = tiles[count / 3].rows = 2;
		layout_arrange(&container, tiles, count, 0);
		CHECK_THAT(covered(tiles, count) == box_area(container.area), "%zu tiles, one of them big",
		           count);
		free(tiles);
	}
}

static void test_columns_and_spans_are_kept(void) {
	struct container container = {LAYOUT_GRID, {0, 0, 1280, 720}, 10, .columns = 3};
	struct tile tiles[] = {plain, plain, {2, 1}, plain};
	layout_arrange(&container, tiles, 4, 0);
	CHECK(tiles[2].box.y0 > tiles[0].box.y1);
	CHECK(tiles[2].box.x0 == tiles[0].box.x0 && tiles[2].box.x1 == tiles[1].box.x1);
	/* The last tile takes the place that the wide one could not. */
	CHECK(tiles[3].box.y0 == tiles[0].box.y0 && tiles[3].box.x0 > tiles[1].box.x1);
}

static void test_a_row_is_shared_after_fixed_and_natural_sizes(void) {
	struct container container = {LAYOUT_ROW, {100, 0, 1140, 300}, 10};
	struct tile tiles[] = {
		{.grow = 1}, {.grow = 5, .fixed = {140, 100}},   {.natural = {200, 50}},
		{.grow = 2}, {.grow = 0.001, .least = {120, 0}},
	};
	static const struct box right[] = {
		{100, 0, 280, 300},  {290, 100, 430, 200}, {440, 0, 640, 300},
		{650, 0, 1010, 300}, {1020, 0, 1140, 300},
	};
	CHECK(layout_arrange(&container, tiles, ARRAY_LENGTH(tiles), 0) == 1);
	for (size_t i = 0; i < ARRAY_LENGTH(tiles); i++) {
		CHECK_THAT(box_equal(tiles[i].box, right[i]), "tile %zu starts at %d", i, tiles[i].box.x0);
	}
}

static size_t count_shown(const struct tile *tiles, size_t count) {
	size_t shown = 0;
	for (size_t i = 0; i < count; i++) {
		shown += !box_empty(tiles[i].box);
	}
	return shown;
}

static void test_turns_are_even(void) {
	struct tile *tiles = make_tiles(LIMIT_OBJECTS);
	struct container container = {LAYOUT_GRID, {0, 0, 128, 64}};
	CHECK(layout_arrange(&container, tiles, 4, 0) == 1);
	CHECK(layout_arrange(&container, tiles, 5, 0) == 2 && count_shown(tiles, 5) == 3);
	CHECK(layout_arrange(&container, tiles, LIMIT_OBJECTS, 9) == LIMIT_OBJECTS / 4);
	container.layout = LAYOUT_COLUMN;
	CHECK(layout_arrange(&container, tiles, 5, 0) == 2 && count_shown(tiles, 5) == 3);
	container = (struct container){LAYOUT_GRID, {0, 0, 3840, 2160}};
	CHECK(layout_arrange(&container, tiles, LIMIT_OBJECTS, 0) == 3);
	CHECK(count_shown(tiles, LIMIT_OBJECTS) == 3334);
	container.area = (struct box){0};
	CHECK(layout_arrange(&container, tiles, LIMIT_OBJECTS, 0) == 1);
	CHECK(count_shown(tiles, LIMIT_OBJECTS) == 0);
	free(tiles);
}

static void test_ids_sort_with_numbers_as_numbers(void) {
	static const char *const ids[] = {
		"",
		"2",
		"10",
		"99999999999999999999998",
		"99999999999999999999999",
		"a",
		"a07",
		"a7",
		"a7b",
		"a8",
		"web-2",
		"web-2.9",
		"web-2.10",
		"web-10",
		"web-a",
		"é",
	};
	for (size_t i = 0; i < ARRAY_LENGTH(ids); i++) {
		for (size_t j = 0; j < ARRAY_LENGTH(ids); j++) {
			int order = layout_compare_ids(ids[i], ids[j]);
			CHECK_THAT((order < 0) == (i < j) && (order > 0) == (i > j), "%s and %s", ids[i],
			           ids[j]);
		}
	}
}

int main(void) {
	test_each_tile_shows_once_legibly_and_alone();
	test_a_grid_has_no_holes_and_keeps_its_columns_in_line();
	test_columns_and_spans_are_kept();
	test_a_row_is_shared_after_fixed_and_natural_sizes();
	test_turns_are_even();
	test_ids_sort_with_numbers_as_numbers();
}
