#include "render/arrange.h"

#include <stdlib.h>
#include <string.h>

#include "layout/layout.h"
#include "render/place.h"
#include "render/shift.h"
#include "render/trouble.h"

/* A widget lower than this is a strip, whose type follows its own height. */
#define MAX_STRIP_HEIGHT 56
/* Tiles on one plate have no gaps between them, so each bears a label as large as this many do. */
#define ON_PLATE_SCALE 1.5
/* With less than this share of its content's width or height, a tile is sized as a crowded one is.
 */
#define LEAST_NATURAL_SHARE 0.7
/* A container at least this large has room to say "1/2" on a line of its own. */
#define ROOM_FOR_TURN_LINE 100

struct pass {
	struct view *view;
	const char *page;
	double now;
	struct arrangement found;
	struct sizes sizes; /* Of the crowded group that it is within, or else all zeros. */
};

/* A container's tiles, in their order. Each one's `data` is its view node. */
struct tiles {
	struct tile *items;
	size_t count;
};

static const struct sizes *current_sizes(const struct pass *pass) {
	return pass->sizes.font_size > 0 ? &pass->sizes : &pass->view->sizes;
}

/* A group with no member in sight would be a heading over a hole, so it hides with them. */
static bool node_is_on_page(const struct node *node, const char *page) {
	if (!record_boolean(node->record, F_VISIBLE) ||
	    (node->page && (!page || strcmp(node->page->name, page) != 0))) {
		return false;
	}
	node_for_each_child(member, node) {
		if (node_is_on_page(member, page)) {
			return true;
		}
	}
	return list_empty(&node->children);
}

static bool is_tile_on_page(const struct pass *pass, const struct node *node) {
	return record_is_tile(node->record) && node_is_on_page(node, pass->page);
}

/* Tiles that name their cells come first, in reading order. */
static int compare_cells(const struct tile *a, const struct tile *b) {
	if (!a->row || !b->row) {
		return !a->row - !b->row;
	}
	return a->row != b->row ? a->row - b->row : a->column - b->column;
}

static int compare_tiles(const void *left, const void *right) {
	if (compare_cells(left, right)) {
		return compare_cells(left, right);
	}
	const struct view_node *a = ((const struct tile *)left)->data;
	const struct view_node *b = ((const struct tile *)right)->data;
	double first = record_number(a->node->record, F_ORDER);
	double second = record_number(b->node->record, F_ORDER);
	return first != second ? (first < second ? -1 : 1)
	                       : layout_compare_ids(a->node->id, b->node->id);
}

static struct tile describe_tile(struct view_node *view_node, struct box area) {
	const struct record *record = view_node->node->record;
	const struct value *span = record_find(record, F_SPAN), *cell = record_find(record, F_CELL);
	bool is_compact = view_node->node->type->is_compact && !record_find(record, F_GROW);
	return (struct tile){
		.columns = span ? (int)value_first(span)[0].number : 1,
		.rows = span ? (int)value_first(span)[1].number : 1,
		.column = cell ? (int)value_first(cell)[0].number : 0,
		.row = cell ? (int)value_first(cell)[1].number : 0,
		.grow = is_compact ? 0 : record_number(record, F_GROW),
		.fixed = {length_field(area, record, F_W), length_field(area, record, F_H)},
		.least = view_node->node->type->least_size,
		.data = view_node,
	};
}

/* With no memory there are none, and the pass is incomplete. The caller frees `items`. */
static struct tiles list_tiles(struct pass *pass, const struct node *group, struct box area) {
	struct tiles tiles = {0};
	size_t count = 0;
	node_for_each_child(member, group) {
		count += is_tile_on_page(pass, member);
	}
	if (count &&
	    !(tiles.items = budget_calloc(pass->view->resources->budget, count, sizeof *tiles.items))) {
		pass->found.incomplete = true;
		return tiles;
	}
	node_for_each_child(member, group) {
		if (tiles.count < count && is_tile_on_page(pass, member)) {
			tiles.items[tiles.count++] = describe_tile(view_find(pass->view, member), area);
		}
	}
	return tiles;
}

static struct container describe_container(const struct pass *pass, struct view_node *group,
                                           const struct place *place) {
	struct draw_context context = view_node_context(group, place, pass->now, &(struct error){0});
	struct container container;
	group->node->type->arrange(&context, &container);
	return container;
}

/* The place that a tile is measured in: all of the container's area, or its even share of a row. */
static struct place trial_place(const struct pass *pass, const struct container *container,
                                const struct tile *tile, size_t count) {
	struct box box = container->area;
	struct point usual = sizes_natural_cell(current_sizes(pass));
	if (tile->fixed.x > 0) {
		box.x1 = box.x0 + (int)fmin(tile->fixed.x, box_width(box));
	} else if (container->layout == LAYOUT_ROW && tile->grow > 0) {
		/* In a share that is too narrow for anything, any content would seem to fit. */
		int share = box_width(box) / (int)count;
		box.x1 = box.x0 + (share < usual.x / 2 ? MIN(box_width(box), (int)usual.x) : share);
	}
	return (struct place){.box = box,
	                      .cell = usual,
	                      .sizes = pass->sizes,
	                      .natural = true,
	                      .on_plate = container->plated};
}

static void measure_tiles(struct pass *pass, const struct container *container,
                          const struct tiles *tiles, bool all);

/* A group needs what its members do, and room for its own heading and padding. */
static void measure_group(struct pass *pass, struct tile *tile, const struct place *place,
                          bool natural, bool is_full_width) {
	struct view_node *group = tile->data;
	struct container container = describe_container(pass, group, place);
	struct tiles members = list_tiles(pass, group->node, container.area);
	measure_tiles(pass, &container, &members, natural);
	struct point frame = {box_width(place->box) - box_width(container.area),
	                      box_height(place->box) - box_height(container.area)};
	bool can_be_low = container.layout == LAYOUT_ROW && is_full_width &&
	                  (size_t)box_width(container.area) >= TILE_LOW_WIDTH * (members.count + 1);
	for (size_t i = 0; i < members.count; i++) {
		struct point least = members.items[i].least;
		double height = container.layout == LAYOUT_COLUMN ? TILE_MIN_STRIP_HEIGHT : TILE_MIN_HEIGHT;
		tile->least.x = fmax(tile->least.x, frame.x + least.x);
		height = can_be_low && least.y <= TILE_LOW_HEIGHT ? TILE_LOW_HEIGHT
		                                                  : frame.y + fmax(least.y, height);
		tile->least.y = fmax(tile->least.y, height);
	}
	if (natural && members.count) {
		struct point content = layout_measure(&container, members.items, members.count);
		tile->natural = (struct point){frame.x + content.x, frame.y + content.y};
	}
	budget_free(members.items);
}

static bool takes_natural_size(const struct container *container, const struct tile *tile) {
	return tile->grow == 0 && container->layout != LAYOUT_GRID;
}

/* Finds each group's least size, and the natural size of `all` tiles or of those that take it. */
static void measure_tiles(struct pass *pass, const struct container *container,
                          const struct tiles *tiles, bool all) {
	for (size_t i = 0; i < tiles->count; i++) {
		struct tile *tile = &tiles->items[i];
		struct view_node *view_node = tile->data;
		bool natural = all || takes_natural_size(container, tile);
		struct place place = trial_place(pass, container, tile, tiles->count);
		if (view_node->node->type->arrange) {
			measure_group(pass, tile, &place, natural,
			              container->layout == LAYOUT_COLUMN || container->columns == 1);
		} else if (natural) {
			struct error ignored; /* Drawing the node reports it. */
			struct draw_context context = view_node_context(view_node, &place, pass->now, &ignored);
			tile->natural =
				measurements_find(&view_node->measurements, &context, pass->view->layouts);
		}
	}
}

static void arrange_members(struct pass *pass, struct node *group, struct place *place,
                            struct container container, unsigned turn);

static bool hides_trouble(const struct pass *pass, struct view_node *view_node) {
	if (!view_node->verdict->has_parts || !view_node->node->type->hides_parts) {
		return node_is_problem(view_node->node);
	}
	struct error ignored;
	struct draw_context context =
		view_node_context(view_node, &view_node->next_place, pass->now, &ignored);
	return !draw_place_rect(&context) || view_node->node->type->hides_parts(&context);
}

static void give_place(struct pass *pass, struct view_node *view_node, struct place place,
                       unsigned turn) {
	struct place *next = &view_node->next_place;
	*next = place;
	next->on_page = true;
	next->has_members = !list_empty(&view_node->node->children);
	next->steady = place.steady && !hides_trouble(pass, view_node);
	if (place.shown && view_node->node->type->arrange) {
		struct sizes outer = pass->sizes;
		pass->sizes = place.sizes;
		arrange_members(pass, view_node->node, next, describe_container(pass, view_node, next),
		                turn);
		pass->sizes = outer;
	}
}

/* A group with grow=0 may be given less room than its members need, and they must still be legible.
 */
static bool is_natural(const struct pass *pass, const struct container *container,
                       const struct tile *tile, bool in_natural_group) {
	struct point usual = sizes_natural_cell(current_sizes(pass));
	bool is_squeezed =
		box_width(tile->box) < fmin(LEAST_NATURAL_SHARE * tile->natural.x, usual.x / 2) ||
		box_height(tile->box) <
			fmin(LEAST_NATURAL_SHARE * tile->natural.y, LEAST_NATURAL_SHARE * usual.y);
	return takes_natural_size(container, tile) || (in_natural_group && !is_squeezed);
}

/* The height that a tile's sizes follow from, or INFINITY if its size is not the layout's doing. */
static double sizing_height(const struct pass *pass, const struct container *container,
                            const struct tile *tile, bool in_natural_group) {
	if (is_natural(pass, container, tile, in_natural_group) || tile->fixed.x > 0 ||
	    tile->fixed.y > 0 || box_empty(tile->box)) {
		return INFINITY;
	}
	return sizes_tile_height(tile->cell) * (container->plated ? ON_PLATE_SCALE : 1);
}

static void place_tile(struct pass *pass, const struct container *container,
                       const struct tile *tile, const struct place *around, unsigned turn) {
	const struct view *view = pass->view;
	struct view_node *view_node = tile->data;
	struct place place = {
		.shown = true,
		.box = tile->box,
		.natural = is_natural(pass, container, tile, around->natural),
		.on_plate = container->plated,
		.sizes = pass->sizes,
		.steady = around->steady && around->turns.count < 2,
	};
	place.cell = place.natural ? sizes_natural_cell(current_sizes(pass)) : tile->cell;
	/* Rows of one share can differ by a pixel, and their members must still get the same type. */
	place.cell.y -= !place.natural && around->cell.y == box_height(around->box) - 1 &&
	                place.cell.y == box_height(around->box);
	double height = sizing_height(pass, container, tile, around->natural);
	if (sizes_is_crowded(view->screen, height)) {
		place.sizes = sizes_choose(view->screen, height, view->theme.font_size);
	} else if (!view_node->node->type->arrange) {
		pass->found.smallest_tile = fmin(pass->found.smallest_tile, height);
	}
	give_place(pass, view_node, place, turn);
}

/* For a member that has its own x and y, or is no kind of tile. */
static void place_by_position(struct pass *pass, struct view_node *view_node,
                              const struct place *around, bool on_plate, unsigned turn) {
	const struct node *node = view_node->node;
	struct box frame = around->box;
	struct place place = {.shown = true, .on_plate = on_plate, .steady = around->steady};
	if (record_has_box(node->record)) {
		struct rect rect = length_box(frame, node->record);
		place.cell = (struct point){rect.w, rect.h};
		if (node->type->arrange) {
			place.box = box_around((struct rect){frame.x0 + round(rect.x), frame.y0 + round(rect.y),
			                                     round(rect.w), round(rect.h)});
		} else if (rect.h >= MAX_STRIP_HEIGHT) {
			pass->found.smallest_widget =
				fmin(pass->found.smallest_widget, sizes_tile_height(place.cell));
		}
	}
	give_place(pass, view_node, place, turn);
}

/* Counts a tile that waits for its turn, or each of its members. */
static void leave_out(const struct pass *pass, const struct node *node, struct turns *turns) {
	struct view_node *view_node = view_find(pass->view, node);
	view_node->next_place.on_page = true;
	if (!node->type->arrange) {
		turns_leave_out(turns, trouble_severity(view_node));
	}
	node_for_each_child(member, node) {
		if (node_is_on_page(member, pass->page)) {
			leave_out(pass, member, turns);
		}
	}
}

/* Finds room for "1/2": in the heading, on a line at the foot, or else down the right edge. */
static struct box take_room_for_turns(struct container *container, unsigned count,
                                      struct box mark) {
	struct box *area = &container->area;
	if (!box_empty(container->heading_end)) {
		return container->heading_end;
	}
	if (MIN(box_width(*area), box_height(*area)) >= ROOM_FOR_TURN_LINE) {
		int height = CLAMP(box_height(*area) / 40, 12, 40);
		area->y1 -= height;
		return (struct box){area->x0, area->y1 + 1, area->x1, area->y1 + height};
	}
	/* The strip's mark may have taken such a gutter already. */
	int right = area->x1 == mark.x0 && area->y1 == mark.y1 ? mark.x1 : area->x1;
	area->x1 = right - MAX(TURNS_GUTTER, TURNS_DIGIT_WIDTH * (int)(log10(count) + 1) + 1);
	return (struct box){area->x1, area->y0, right, MAX(area->y1, area->y0 + right - area->x1 + 1)};
}

/* Crowded tiles stand closer together than the screen's others. */
static int choose_gap(const struct pass *pass, const struct container *container,
                      const struct tiles *tiles, bool in_natural_group) {
	const struct view *view = pass->view;
	double height = INFINITY;
	for (size_t i = 0; i < tiles->count; i++) {
		height = fmin(height, sizing_height(pass, container, &tiles->items[i], in_natural_group));
	}
	return sizes_is_crowded(view->screen, height)
	           ? MIN(container->gap, (int)sizes_choose(view->screen, height, 0).gap)
	           : container->gap;
}

/* Gives the tiles their boxes, and the container's place its turns. */
static void arrange_tiles(struct pass *pass, struct container *container, const struct tiles *tiles,
                          struct place *place, unsigned turn) {
	qsort(tiles->items, tiles->count, sizeof *tiles->items, compare_tiles);
	measure_tiles(pass, container, tiles, place->natural);
	unsigned count = layout_arrange(container, tiles->items, tiles->count, 0);
	int gap = choose_gap(pass, container, tiles, place->natural);
	if (gap != container->gap) {
		container->gap = gap;
		count = layout_arrange(container, tiles->items, tiles->count, 0);
	}
	if (count > 1) {
		place->turns_box = take_room_for_turns(container, count, pass->view->strip.box);
		count = layout_arrange(container, tiles->items, tiles->count, turn);
	}
	place->turns = (struct turns){.turn = turn % count, .count = count};
	pass->found.takes_turns |= count > 1;
}

static void arrange_members(struct pass *pass, struct node *group, struct place *place,
                            struct container container, unsigned turn) {
	struct tiles tiles = list_tiles(pass, group, container.area);
	if (tiles.count) {
		arrange_tiles(pass, &container, &tiles, place, turn);
	}
	for (size_t i = 0; i < tiles.count; i++) {
		const struct tile *tile = &tiles.items[i];
		if (box_empty(tile->box)) {
			leave_out(pass, ((struct view_node *)tile->data)->node, &place->turns);
		} else {
			/* A group's own turns go on each time that it comes round, so that all are seen. */
			place_tile(pass, &container, tile, place, turn / place->turns.count);
		}
	}
	node_for_each_child(member, group) {
		struct view_node *view_node = view_find(pass->view, member);
		if (!node_is_on_page(member, pass->page)) {
			continue;
		}
		if (!record_is_tile(member->record)) {
			place_by_position(pass, view_node, place, container.plated, turn);
		} else if (!tiles.count) {
			/* With no memory for a layout, a tile stays where it was. */
			give_place(pass, view_node, view_node->place, turn);
		}
	}
	budget_free(tiles.items);
}

static bool has_tiles(const struct pass *pass) {
	node_for_each_child(node, &pass->view->tree->root) {
		if (is_tile_on_page(pass, node)) {
			return true;
		}
	}
	return false;
}

struct arrangement view_arrange(struct view *view, unsigned turn, bool with_strip, double now) {
	struct pass pass = {view, pages_current(&view->pages, view->tree), now, {INFINITY, INFINITY}};
	pass.found.has_tiles = has_tiles(&pass);
	tree_for_each(node, view->tree) {
		view_find(view, node)->next_place = (struct place){0};
	}
	struct box area =
		box_intersect(view->theme.area, shift_safe_area(view->screen, view->settings.shift_pixels));
	int margin = (int)fmin(view->sizes.margin, MIN(box_width(area), box_height(area)) / 20.0);
	area = (struct box){area.x0 + margin, area.y0 + margin, area.x1 - margin, area.y1 - margin};
	view->strip.box = (struct box){0};
	struct container top = {
		.layout = view->theme.layout,
		.area = with_strip ? strip_take_room(view, area, pass.found.has_tiles) : area,
		.gap = (int)view->sizes.gap,
		.columns = view->theme.columns,
	};
	struct place screen = {.box = view->screen, .steady = true};
	arrange_members(&pass, &view->tree->root, &screen, top, turn);
	view->strip.turns = screen.turns;
	view->strip.turns_box = screen.turns_box;
	drawing_reset(&view->spare);
	return pass.found;
}
