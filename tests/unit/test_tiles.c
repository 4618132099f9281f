#include "check.h"
#include "command.h"
#include "layout/grid_layout.h"

#define MAX_TILES 10000

static const struct box screens[] = {
	{0, 0, 128, 32},    {0, 0, 128, 64},    {0, 0, 320, 240},   {0, 0, 800, 480}, {0, 0, 1920, 480},
	{0, 0, 1080, 1920}, {0, 0, 3840, 2160}, {37, 91, 700, 300}, {0, 0, 1, 1},     {5, 5, 45, 900},
};

static struct tile *make_tiles(size_t count, const struct record *record) {
	struct tile *tiles = calloc(count, sizeof *tiles);
	for (size_t i = 0; i < count; i++) {
		tiles[i].record = record;
	}
	return tiles;
}

static void check_turn(const struct tile *tiles, size_t count, struct box area, int *shown) {
	for (size_t i = 0; i < count; i++) {
		struct box box = tiles[i].box;
		if (box_empty(box)) {
			continue;
		}
		shown[i]++;
		CHECK(box_contains(area, box));
		CHECK(box_width(box) >= MIN(55, box_width(area) * 9 / 10));
		CHECK(box_height(box) >= MIN(26, box_height(area) * 9 / 10));
		for (size_t j = 0; j < i; j++) {
			CHECK(box_empty(box_intersect(box, tiles[j].box)));
		}
	}
}

static void test_each_tile_shows_once_legibly_and_alone(void) {
	struct record *kinds[] = {
		command_parse("{'op':'stat'}"),
		command_parse("{'op':'gauge'}"),
		command_parse("{'op':'log'}"),
		command_parse("{'op':'chart','span':[2,1]}"),
		command_parse("{'op':'table','span':[1,2]}"),
		command_parse("{'op':'stat','span':[3,2]}"),
		command_parse("{'op':'bar','span':[64,64]}"),
	};
	uint64_t seed = 5;
	for (int round = 0; round < 1500; round++) {
		struct theme theme = {.area = screens[round % ARRAY_LENGTH(screens)]};
		size_t count = random_int(&seed, 1, 30);
		int variety = random_int(&seed, 0, ARRAY_LENGTH(kinds) - 1), shown[30] = {0};
		struct tile tiles[30];
		for (size_t i = 0; i < count; i++) {
			tiles[i].record = kinds[random_int(&seed, 0, variety)];
		}
		unsigned turns = tiles_arrange(tiles, count, &theme, 0);
		for (unsigned turn = 0; turn < turns; turn++) {
			CHECK(tiles_arrange(tiles, count, &theme, 7 * turns + turn) == turns);
			check_turn(tiles, count, theme.area, shown);
		}
		for (size_t i = 0; i < count; i++) {
			CHECK_THAT(shown[i] == 1, "round %d, tile %zu", round, i);
		}
	}
	for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++) {
		free(kinds[i]);
	}
}

/* Grown by the widest gap, the tiles must cover the area. */
static bool has_hole(const struct tile *tiles, size_t count, struct box area) {
	int gap = box_height(area) / 50 + 1;
	for (int y = area.y0; y < area.y1; y += 20) {
		for (int x = area.x0; x < area.x1; x += 20) {
			struct box near = {x - gap, y - gap, x + gap + 1, y + gap + 1};
			size_t i = 0;
			while (i < count && box_empty(box_intersect(near, tiles[i].box))) {
				i++;
			}
			if (i == count) {
				return true;
			}
		}
	}
	return false;
}

static void test_no_holes_and_reading_order(void) {
	struct record *plain = command_parse("{'op':'stat'}");
	struct record *big = command_parse("{'op':'chart','span':[2,2]}");
	struct theme theme = {.area = {0, 0, 1280, 720}};
	for (size_t count = 1; count <= 40; count++) {
		struct tile *tiles = make_tiles(count, plain);
		CHECK(tiles_arrange(tiles, count, &theme, 0) == 1);
		CHECK_THAT(!has_hole(tiles, count, theme.area), "%zu tiles", count);
		for (size_t i = 1; i < count; i++) {
			struct box before = tiles[i - 1].box, box = tiles[i].box;
			CHECK(box.y0 >= before.y1 || (box.y0 == before.y0 && box.x0 >= before.x1));
			CHECK(box_area(box) <= 2.2 * box_area(tiles[0].box));
		}
		tiles[count / 3].record = big;
		tiles_arrange(tiles, count, &theme, 0);
		CHECK_THAT(!has_hole(tiles, count, theme.area), "%zu tiles, one of them big", count);
		free(tiles);
	}
	free(plain);
	free(big);
}

static void test_columns_and_spans_are_kept(void) {
	struct record *plain = command_parse("{'op':'stat'}");
	struct record *wide = command_parse("{'op':'chart','span':[2,1]}");
	struct theme theme = {.area = {0, 0, 1280, 720}, .columns = 3};
	struct tile tiles[] = {{plain}, {plain}, {wide}, {plain}};
	tiles_arrange(tiles, 4, &theme, 0);
	CHECK(tiles[2].box.y0 > tiles[0].box.y1);
	CHECK(tiles[2].box.x0 == tiles[0].box.x0 && tiles[2].box.x1 == tiles[1].box.x1);
	/* The last tile takes the place that the wide one could not. */
	CHECK(tiles[3].box.y0 == tiles[0].box.y0 && tiles[3].box.x0 > tiles[1].box.x1);
	free(plain);
	free(wide);
}

static size_t count_shown(const struct tile *tiles, size_t count) {
	size_t shown = 0;
	for (size_t i = 0; i < count; i++) {
		shown += !box_empty(tiles[i].box);
	}
	return shown;
}

static void test_turns_are_even(void) {
	struct record *plain = command_parse("{'op':'stat'}");
	struct tile *tiles = make_tiles(MAX_TILES, plain);
	struct theme theme = {.area = {0, 0, 128, 64}};
	CHECK(tiles_arrange(tiles, 4, &theme, 0) == 1);
	CHECK(tiles_arrange(tiles, 5, &theme, 0) == 2 && count_shown(tiles, 5) == 3);
	CHECK(tiles_arrange(tiles, MAX_TILES, &theme, 9) == MAX_TILES / 4);
	theme.area = (struct box){0, 0, 3840, 2160};
	CHECK(tiles_arrange(tiles, MAX_TILES, &theme, 0) == 3);
	CHECK(count_shown(tiles, MAX_TILES) == 3334);
	theme.area = (struct box){0};
	CHECK(tiles_arrange(tiles, MAX_TILES, &theme, 0) == 1 && count_shown(tiles, MAX_TILES) == 0);
	free(tiles);
	free(plain);
}

int main(void) {
	test_each_tile_shows_once_legibly_and_alone();
	test_no_holes_and_reading_order();
	test_columns_and_spans_are_kept();
	test_turns_are_even();
}
