#include "client/runner/grafana/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int whole_at(const cJSON *panel, const char *path, int low, int high, int otherwise) {
	double number = number_at(panel, path);
	return isnan(number) ? otherwise : (int)CLAMP(number, low, high);
}

static int compare_places(const void *left, const void *right) {
	const struct place *a = left, *b = right;
	return a->y - b->y ?: a->x - b->x ?: a->number - b->number;
}

/* Older versions saved the copies of a repeated panel or row with it. */
static bool is_copy(const cJSON *panel) {
	return cJSON_IsNumber(json_at(panel, "repeatPanelId"));
}

/* Lists the panels of a dashboard or a collapsed row from the top down. False if too many. */
static bool list_panels(struct place *places, size_t *count, const cJSON *holder) {
	size_t first = *count;
	int x = 0;
	for_each_at(panel, holder, "panels") {
		if (*count == MAX_PANELS) {
			return false;
		}
		struct place place = {panel, (int)*count};
		place.w = whole_at(panel, "gridPos.w", 1, GRID_COLUMNS, GRID_COLUMNS / 2);
		place.h = whole_at(panel, "gridPos.h", 1, PAGE_ROWS, 8);
		place.x = whole_at(panel, "gridPos.x", 0, GRID_COLUMNS - place.w,
		                   x + place.w > GRID_COLUMNS ? 0 : x);
		place.y = whole_at(panel, "gridPos.y", 0, 1000000, 1000000 + place.number);
		x = place.x + place.w;
		if (cJSON_IsObject(panel)) {
			places[(*count)++] = place;
		}
	}
	qsort(places + first, *count - first, sizeof *places, compare_places);
	return true;
}

/*
 * Moves each panel up until it meets another, and returns how many then fit on a screen. If not
 * all do, the block ends between two lines of panels where there is such a place.
 */
static size_t fill_block(struct place *places, size_t count) {
	int bottoms[GRID_COLUMNS] = {0}, height = 0;
	size_t clean_end = 0;
	for (size_t i = 0; i < count; i++) {
		struct place *place = &places[i];
		place->y = 0;
		for (int x = place->x; x < place->x + place->w; x++) {
			place->y = MAX(place->y, bottoms[x]);
		}
		clean_end = place->y >= height ? i : clean_end;
		if (place->y + place->h > PAGE_ROWS) {
			return clean_end ?: i;
		}
		for (int x = place->x; x < place->x + place->w; x++) {
			bottoms[x] = place->y + place->h;
		}
		height = MAX(height, place->y + place->h);
	}
	return count;
}

/* Makes blocks of the places from `first` on. */
static void end_row(struct grid *grid, const cJSON *row, size_t first) {
	size_t end = first;
	for (size_t i = first; i < grid->place_count && !is_copy(row); i++) {
		if (!is_copy(grid->places[i].panel)) {
			grid->places[end++] = grid->places[i];
		}
	}
	for (grid->place_count = end; first < end;) {
		struct block *block = &grid->blocks[grid->block_count++];
		*block = (struct block){row, grid->places + first};
		block->count = fill_block(block->places, end - first);
		for (size_t i = 0; i < block->count; i++) {
			block->height = MAX(block->height, block->places[i].y + block->places[i].h);
		}
		first += block->count;
	}
}

/* A panel keeps its own number, unless it has none or an earlier panel has the same. */
static void number_panels(struct grid *grid) {
	int spare = 0;
	for (size_t i = 0; i < grid->place_count; i++) {
		grid->places[i].number = whole_at(grid->places[i].panel, "id", -1, 2000000000, -1);
		spare = MAX(spare, grid->places[i].number);
	}
	for (size_t i = 0; i < grid->place_count; i++) {
		bool is_free = grid->places[i].number >= 0;
		for (size_t j = 0; is_free && j < i; j++) {
			is_free = grid->places[j].number != grid->places[i].number;
		}
		grid->places[i].number = is_free ? grid->places[i].number : ++spare;
	}
}

bool grid_read(struct grid *grid, const cJSON *dashboard, struct fault *fault) {
	struct place *top = memory_allocate(MAX_PANELS * sizeof *top);
	size_t count = 0, first = 0;
	const cJSON *row = NULL;
	bool fits = list_panels(top, &count, dashboard);
	for (size_t i = 0; fits && i < count; i++) {
		if (text_at_is(top[i].panel, "type", "row")) {
			end_row(grid, row, first);
			row = top[i].panel;
			first = grid->place_count;
			fits = list_panels(grid->places, &grid->place_count, row);
		} else if ((fits = grid->place_count < MAX_PANELS)) {
			grid->places[grid->place_count++] = top[i];
		}
	}
	free(top);
	if (!fits) {
		return fault_at(fault, 0, "the dashboard is past the limit of %d panels", MAX_PANELS);
	}
	end_row(grid, row, first);
	number_panels(grid);
	return true;
}
