#include "render/view_layout.h"

#include <stdlib.h>

#include "render/arrange.h"
#include "render/trouble.h"

#define TILE_TURN_SECONDS 5
#define RETRY_SECONDS 1

static bool sizes_equal(const struct sizes *a, const struct sizes *b) {
	return a->font_size == b->font_size && a->padding == b->padding && a->radius == b->radius &&
	       a->gap == b->gap && a->margin == b->margin;
}

/*
 * Sizes follow the smallest tile, and tiles depend a little on the sizes. So a first pass with the
 * screen's usual sizes finds the tiles, and the result never depends on an earlier layout.
 */
static struct arrangement arrange_and_size(struct view *view, unsigned turn, double now) {
	double height = sizes_usual_height(view->screen);
	view->sizes = sizes_choose(view->screen, height, view->theme.font_size);
	struct arrangement found = view_arrange(view, turn, false, now);
	double smallest = isinf(found.smallest_tile) ? found.smallest_widget : found.smallest_tile;
	struct sizes sizes =
		sizes_choose(view->screen, isinf(smallest) ? height : smallest, view->theme.font_size);
	if (!sizes_equal(&sizes, &view->sizes)) {
		view->sizes = sizes;
		found = view_arrange(view, turn, false, now);
	}
	/* The sizes stay as they are without the strip, so that no label changes as it comes and goes.
	 */
	return strip_is_needed(view) ? view_arrange(view, turn, true, now) : found;
}

static bool turns_equal(const struct turns *a, const struct turns *b) {
	return a->turn == b->turn && a->count == b->count && a->left_out == b->left_out &&
	       a->alarms == b->alarms && a->worst == b->worst;
}

static bool looks_alike(const struct place *a, const struct place *b) {
	return box_equal(a->box, b->box) && a->cell.x == b->cell.x && a->cell.y == b->cell.y &&
	       a->natural == b->natural && a->on_plate == b->on_plate &&
	       a->has_members == b->has_members && sizes_equal(&a->sizes, &b->sizes) &&
	       turns_equal(&a->turns, &b->turns) && box_equal(a->turns_box, b->turns_box);
}

/* A new node counts as in sight from when it was made, however late its first layout comes. */
static void count_time_in_sight(struct view_node *view_node, double now) {
	if (isnan(view_node->in_sight_since)) {
		view_node->in_sight_since = view_node->node->created_at;
	} else if (view_node->place.shown != view_node->next_place.shown) {
		view_node->seconds_in_sight = view_node_seconds_in_sight(view_node, now);
		view_node->in_sight_since = now;
	}
}

static void take_next_place(struct view *view, struct view_node *view_node, bool new_look) {
	const struct place *old = &view_node->place, *next = &view_node->next_place;
	if (next->shown && (!old->shown || !box_equal(old->box, next->box))) {
		view_node->moved_at = scene_clock_now(view->resources->clock);
		view_node->moved_from = old->shown ? view_node_extent(view_node) : (struct box){0};
	}
	if (!box_equal(old->box, next->box)) {
		view_node_invalidate_members(view_node);
		if (!old->shown || !next->shown) {
			view_node->glide = (struct transition){0};
		} else if (view->glide.duration > 0 && view_node->rect.w > 0) {
			view_node->glide_from = view_node->rect;
			view_node->glide = view->glide;
		}
	}
	if (old->shown != next->shown) {
		region_add(&view->damage, view_node_bounds(view_node));
	}
	/* What moves by itself has stood still while it was hidden. */
	bool wakes = next->shown && !old->shown && view_node->redraw_at != NEVER;
	if (wakes || !looks_alike(old, next) || view_node->node->type->shows_pages ||
	    (new_look && record_has_box(view_node->node->record))) {
		view_invalidate(view, view_node);
	}
	view_node->place = *next;
}

/* While the stack is sorted, `stack_index` holds the order among a node's siblings. */
static int compare_layers(const void *left, const void *right) {
	const struct view_node *a = *(struct view_node *const *)left;
	const struct view_node *b = *(struct view_node *const *)right;
	return (a->node->z != b->node->z ? a->node->z < b->node->z : a->stack_index < b->stack_index)
	           ? -1
	           : 1;
}

/*
 * Stacks a group's members by z, each with its own members right above it. They are sorted in the
 * unused end of the stack, below `end`, which has room since no node is in both parts at once.
 */
static void stack_members(struct view *view, const struct node *group, size_t end) {
	size_t start = end, rank = 0;
	node_for_each_child(member, group) {
		struct view_node *view_node = view_find(view, member);
		if (view_node->place.shown) {
			view_node->stack_index = rank++;
			view->stack[--start] = view_node;
		}
	}
	if (rank > 1) {
		qsort(view->stack + start, rank, sizeof(struct view_node *), compare_layers);
	}
	while (start < end) {
		struct view_node *view_node = view->stack[start++];
		view_node->stack_index = view->stack_count;
		view->stack[view->stack_count++] = view_node;
		stack_members(view, view_node->node, start);
	}
}

static void stack_strip(struct view *view) {
	struct view_node *view_node = &view->strip.view_node;
	bool shown = !box_empty(view->strip.box) || view->strip.turns.count > 1;
	if (shown != view_node->place.shown) {
		region_add(&view->damage, view_node_bounds(view_node));
	}
	view_node->place.shown = shown;
	if (shown) {
		view_node->stack_index = view->stack_count;
		view->stack[view->stack_count++] = view_node;
		strip_invalidate(view);
	}
}

/* Only the oldest overlay of an op shows. */
static void stack_overlay(struct view *view, enum op_id op) {
	node_for_each_child(node, &view->tree->overlays) {
		if (record_op(node->record) == op) {
			struct view_node *view_node = view_find(view, node);
			view_node->place.shown = true;
			view_node->stack_index = view->stack_count;
			view->stack[view->stack_count++] = view_node;
			view_invalidate(view, view_node);
			return;
		}
	}
}

/* The theme's background never hides what a script painted, unless the script asked for it. */
static void prepare_backdrop(struct view *view, bool has_tiles) {
	view_reuse_drawing(view, &view->spare);
	if (has_tiles && (view->canvas.blank || view->theme.covers_canvas)) {
		struct pen pen = drawing_pen(&view->spare, view->theme.background);
		pen.clip = box_intersect(view->theme.area, view->screen);
		drawing_add_cover(&view->spare, &pen);
	}
	if (view->spare.fault) {
		drawing_reset(&view->spare);
		return;
	}
	drawing_compare(&view->backdrop, &view->spare, &view->damage);
	struct drawing old = view->backdrop;
	view->backdrop = view->spare;
	view->spare = old;
}

static bool is_picture(const struct node *node) {
	enum op_id op = record_op(node->record);
	return (op == OP_IMAGE || op == OP_VIDEO) && !record_is_tile(node->record);
}

/* Returns whether that changed. */
static bool look_for_picture(struct view *view) {
	bool had_picture = view->has_picture;
	view->has_picture = !view->canvas.blank && !view->theme.covers_canvas;
	view->has_boxes = false;
	tree_for_each(node, view->tree) {
		view->has_picture |= is_picture(node) && view_find(view, node)->next_place.shown;
		view->has_boxes |= record_has_box(node->record);
	}
	return view->has_picture != had_picture;
}

void view_layout(struct view *view, double now) {
	page_transition_prepare(view, now);
	view->layouts++;
	struct sizes old_sizes = view->sizes;
	double remaining;
	unsigned turn = turns_count_at(turns_page_seconds(view, now), TILE_TURN_SECONDS, &remaining);
	view_judge(view, now);
	struct arrangement found = arrange_and_size(view, turn, now);
	bool new_look = look_for_picture(view) || !sizes_equal(&old_sizes, &view->sizes);
	tree_for_each(node, view->tree) {
		count_time_in_sight(view_find(view, node), now);
		take_next_place(view, view_find(view, node), new_look);
	}
	view->stack_count = 0;
	stack_members(view, &view->tree->root, view->stack_capacity);
	stack_strip(view);
	stack_overlay(view, OP_TOAST);
	stack_overlay(view, OP_ASK);
	prepare_backdrop(view, found.has_tiles);
	view->pages_turn = pages_plan_turn(&view->pages, view->tree, now);

	view->next_turn_at = found.incomplete    ? now + RETRY_SECONDS
	                     : found.takes_turns ? now + remaining
	                                         : NEVER;
	view->next_motion = fmin(view->next_motion, view_next_turn(view));
	view->glide = (struct transition){0};
	view->needs_layout = false;
	view->needs_sharing = true;
}

static void ask_for_layout(struct view *view, struct transition animate) {
	view->needs_layout = true;
	if (animate.duration > 0) {
		view->glide = animate;
	}
}

/* A shape at the top level and on every page changes nothing but the stack by coming or going. */
static bool stands_alone(const struct view *view, const struct node *node) {
	return node_is_top_level(node) && !node->page && !record_has_box(node->record) &&
	       !node_is_problem(node) && !(is_picture(node) && view->has_boxes);
}

static bool fits_on_top(const struct view *view, const struct node *node) {
	if (view->needs_layout || view->stack_count == view->stack_capacity) {
		return false;
	}
	const struct view_node *top = view->stack_count ? view->stack[view->stack_count - 1] : NULL;
	return !view->stack_count ||
	       (top && top->node->parent == &view->tree->root && top->node->z <= node->z);
}

void view_layout_add(struct view *view, struct node *node, struct transition animate) {
	if (!stands_alone(view, node) || !fits_on_top(view, node)) {
		ask_for_layout(view, animate);
	} else if (record_boolean(node->record, F_VISIBLE)) {
		struct view_node *view_node = view_find(view, node);
		view_node->place = (struct place){.shown = true, .on_page = true, .steady = true};
		view_node->stack_index = view->stack_count;
		view->stack[view->stack_count++] = view_node;
	}
}

void view_layout_remove(struct view *view, struct node *node) {
	pages_note_departure(&view->pages, node);
	view->needs_layout |= !stands_alone(view, node);
}

static bool differ_in(const struct record *a, const struct record *b, unsigned flags) {
	value_for_each(value, &a->head) {
		if (fields[value->field].flags & flags &&
		    !value_equal(value, record_find(b, value->field))) {
			return true;
		}
	}
	return false;
}

void view_layout_change(struct view *view, struct node *node, const struct record *record,
                        struct transition animate) {
	const struct record *old = node->record;
	struct view_node *view_node = view_find(view, node);
	unsigned flags = FIELD_LAYOUT | (record_has_box(old) || record_has_box(record) ? FIELD_BOX : 0);
	if (node->type->arrange || view_node_is_measured(view_node) || differ_in(old, record, flags) ||
	    differ_in(record, old, flags)) {
		pages_note_departure(&view->pages, node);
		ask_for_layout(view, animate);
	}
	/* What it covers, or is covered by, may be about to change. */
	if (node->z != record_number(record, F_Z) ||
	    !value_equal(record_find(old, F_GROUP), record_find(record, F_GROUP))) {
		for (struct node *moved = node; moved && node_is_within(moved, node);
		     moved = node_next(moved)) {
			view_node_damage(view_find(view, moved));
		}
	}
}
