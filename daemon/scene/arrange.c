/* Which objects show, in what order, and where the tiles go. */

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "layout/grid_layout.h"
#include "nodes/shapes/ops.h"
#include "scene/scene.h"

#define TILE_TURN_SECONDS 5
#define RETRY_SECONDS 1

static bool is_tile(const struct object *object) {
	return record_is(object->record, OP_IS_WIDGET) && widget_is_tile(object->record);
}

static bool is_on_page(const struct object *object, const char *page) {
	const char *own = object_page(object);
	return record_boolean(object->record, F_VISIBLE) && (!own || (page && strcmp(own, page) == 0));
}

static int compare_tiles(const void *left, const void *right) {
	const struct object *a = *(struct object *const *)left, *b = *(struct object *const *)right;
	double first = record_number(a->record, F_ORDER), second = record_number(b->record, F_ORDER);
	return first != second ? (first < second ? -1 : 1) : strcmp(a->id, b->id);
}

static int compare_layers(const void *left, const void *right) {
	const struct object *a = *(struct object *const *)left, *b = *(struct object *const *)right;
	return (a->z != b->z ? a->z < b->z : a->serial < b->serial) ? -1 : 1;
}

static void move_tile(struct scene *scene, struct object *object, struct tile tile) {
	if (!box_equal(object->tile, tile.box) || object->cell.x != tile.cell.x ||
	    object->cell.y != tile.cell.y) {
		object->tile = tile.box;
		object->cell = tile.cell;
		scene_invalidate(scene, object);
	}
}

/* Returns how many tiles the page has. The stack serves to sort them. */
static size_t place_tiles(struct scene *scene, const char *page, double now) {
	size_t count = 0;
	list_for_each(struct object, object, &scene->objects, link) {
		if (is_tile(object) && is_on_page(object, page)) {
			scene->stack[count++] = object;
		} else {
			move_tile(scene, object, (struct tile){0});
		}
	}
	if (!count) {
		return 0;
	}
	qsort(scene->stack, count, sizeof(struct object *), compare_tiles);
	struct tile *tiles = budget_calloc(scene->resources.budget, count, sizeof *tiles);
	if (!tiles) {
		scene->rearrange_at = now + RETRY_SECONDS;
		return count;
	}
	for (size_t i = 0; i < count; i++) {
		tiles[i].record = scene->stack[i]->record;
	}
	double turn = floor(now / TILE_TURN_SECONDS);
	if (tiles_arrange(tiles, count, &scene->resources.theme, (unsigned)turn) > 1) {
		scene->rearrange_at = (turn + 1) * TILE_TURN_SECONDS;
	}
	for (size_t i = 0; i < count; i++) {
		move_tile(scene, scene->stack[i], tiles[i]);
	}
	budget_free(tiles);
	return count;
}

static void build_stack(struct scene *scene, const char *page) {
	scene->stack_count = 0;
	list_for_each(struct object, object, &scene->objects, link) {
		bool shown = is_on_page(object, page) && !(is_tile(object) && box_empty(object->tile));
		if (shown != object->shown) {
			object->shown = shown;
			region_add(&scene->damage, object_bounds(object));
			if (shown && object->redraw_at != NEVER) {
				scene_invalidate(scene, object);
			}
		}
		if (shown) {
			scene->stack[scene->stack_count++] = object;
		}
	}
	if (scene->stack_count) {
		qsort(scene->stack, scene->stack_count, sizeof(struct object *), compare_layers);
	}
}

/* The theme's background never hides what a script painted, unless the script asked for it. */
static void lay_backdrop(struct scene *scene, bool has_tiles) {
	const struct resources *resources = &scene->resources;
	resources_reuse(resources, &scene->spare);
	bool chosen = scene->theme && record_find(scene->theme, F_THEME_BACKGROUND);
	if (has_tiles && (scene->blank || chosen)) {
		struct pen pen = drawing_pen(&scene->spare, resources->theme.background);
		pen.clip = box_intersect(resources->theme.area, resources->screen);
		drawing_add_cover(&scene->spare, &pen);
	}
	if (scene->spare.fault) {
		drawing_reset(&scene->spare);
		return;
	}
	drawing_compare(&scene->backdrop, &scene->spare, &scene->damage);
	struct drawing old = scene->backdrop;
	scene->backdrop = scene->spare;
	scene->spare = old;
}

void scene_arrange(struct scene *scene, double now) {
	const char *page = scene_page(scene);
	scene->needs_layout = false;
	scene->rearrange_at = NEVER;
	lay_backdrop(scene, place_tiles(scene, page, now) > 0);
	build_stack(scene, page);
	scene_sweep_images(scene);

	bool could_turn = scene->pages_turn;
	scene->pages_turn = pages_can_turn(&scene->pages, &scene->objects);
	if (scene->pages_turn && !could_turn && scene->pages.turn_at < now) {
		scene->pages.turn_at = now + scene->pages.cycle_seconds;
	}
}
