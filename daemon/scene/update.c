#include "scene/update.h"

#include <string.h>

#include "nodes/blank.h"
#include "nodes/types.h"
#include "protocol/parts.h"
#include "render/view_layout.h"

/* An update while it is checked. Nothing is changed until all that can fail has been done. */
struct change {
	struct scene *scene;
	const struct node_type *type;
	struct node_change seen; /* What the type sees of it. */
	struct buffer merged;
	struct image *image;
	const struct record *base;
	bool drops_data, keeps_age, restoring;

	struct node *old;  /* The node that has its id now. */
	struct node *node; /* `old` if the update merges into that, and otherwise a new node. */
	double screenfuls;
	bool still; /* The first view's spare holds the node's drawing, which time will not change. */

	/* What has been made for it, and is not in the tree yet. */
	struct node *new_group;
	struct page *page;
};

static bool merges(const struct change *change) {
	return change->old && change->node == change->old;
}

/* Whether a node that one source fed is given another, or none. */
static bool changes_source(const struct record *old, const struct record *update) {
	const struct value *source = record_find(old, F_SOURCE);
	return source && record_mentions(update, F_SOURCE) &&
	       !value_equal(source, record_find(update, F_SOURCE));
}

static void merge_records(struct change *change) {
	const struct record *update = change->seen.update, *base = change->base;
	struct buffer emptied = budget_buffer(change->seen.budget);
	if (!base && merges(change)) {
		base = change->old->record;
		if (changes_source(base, update)) {
			change->drops_data = true;
			record_put_without_data(&emptied, base);
			base = emptied.failed ? NULL : record_in(&emptied);
		}
	}
	record_merge(&change->merged, base, update, FIELD_TRANSIENT);
	change->merged.failed |= emptied.failed;
	buffer_finish(&emptied);
}

static bool merge(struct change *change) {
	const struct record *update = change->seen.update;
	merge_records(change);
	if (change->merged.failed) {
		return error_no_memory(change->seen.error);
	}
	const struct record *record = change->seen.record = record_in(&change->merged);
	/* An image's `name` takes the place of its `data`, which the record does not hold. */
	if (merges(change) && !change->drops_data && !change->image &&
	    !record_mentions(update, F_DATA) && !record_find(update, F_NAME)) {
		change->image = change->old->image;
	}
	if (record_check_required(record, change->seen.error)) {
		return record_check_parts(record, change->seen.error);
	}
	change->type = blank_type_for(change->type);
	return record_find(record, F_SOURCE) && record_is(record, OP_DRAWS | OP_IS_WIDGET);
}

static bool check_box(const struct record *record, struct error *error) {
	static const enum field_id sides[] = {F_X, F_Y, F_W, F_H};
	bool placed = record_has_box(record) && !record_is_tile(record);
	for (size_t i = 0; placed && i < ARRAY_LENGTH(sides); i++) {
		if (!record_find(record, sides[i])) {
			const char *missing = fields[sides[i]].name;
			return error_set(error, ERROR_MISSING_FIELD, missing,
			                 "%s has %s, so it needs %s: give all of x, y, w and h, or no x and y "
			                 "for a tile",
			                 ops[record_op(record)].name, record_find(record, F_X) ? "x" : "y",
			                 missing);
		}
	}
	return true;
}

static bool check(const struct change *change) {
	const struct node_change *seen = &change->seen;
	return check_box(seen->record, seen->error) &&
	       (!change->type->check || change->type->check(seen));
}

static bool changes_record(const struct change *change) {
	return !merges(change) || change->drops_data || change->old->image != change->image ||
	       !value_equal(&change->old->record->head, &change->seen.record->head);
}

static enum progress try_drawing_on(struct change *change, struct view *view) {
	const struct record *record = change->seen.record;
	struct draw_context context =
		view_context(view, &view->spare, change->type, record, change->seen.error);
	context.image = change->image;
	context.user = change->restoring ? record : merges(change) ? change->old->record : NULL;
	context.checking = true;
	context.tile = record_is_tile(record);
	context.rect = context.tile ? rect_from_box(view->theme.area) : (struct rect){0};
	enum progress progress = draw_prepare(&context);
	/* Tiles never overlap, so all of them together cost one screenful, however many they are. */
	double screenfuls = (double)context.work / (double)box_area(view->screen);
	change->screenfuls = fmax(change->screenfuls, context.tile ? screenfuls - 2 : screenfuls);
	change->still &= context.redraw_in == NEVER;
	return progress;
}

/* Draws it for each screen, to find its faults and its highest cost. */
static enum progress try_drawing(struct change *change) {
	const struct record *record = change->seen.record;
	change->still =
		!record_has_box(record) && !change->type->update && !record_find(record, F_GROUP);
	scene_for_each_view(view, change->scene) {
		enum progress progress = try_drawing_on(change, view);
		if (progress != PROGRESS_DONE) {
			return progress;
		}
	}
	return PROGRESS_DONE;
}

/* The group that the record names: the root if it names none, and NULL if that is missing. */
static struct node *find_group(const struct change *change) {
	const char *name = record_text(change->seen.record, F_GROUP);
	return name ? tree_find(&change->scene->tree, name) : &change->scene->tree.root;
}

static bool check_limits(const struct change *change) {
	const struct scene *scene = change->scene;
	if (scene->tree.by_id.count + !change->old + !find_group(change) > LIMIT_OBJECTS) {
		return error_set(change->seen.error, ERROR_LIMIT, "id",
		                 "the scene is at the limit of %d objects; remove some first",
		                 LIMIT_OBJECTS);
	}
	double more = change->screenfuls - (change->old ? change->old->screenfuls : 0);
	return tree_check_screenfuls(&scene->tree, more, change->seen.error);
}

/* For a node that never joined the tree. Takes NULL. */
static void discard_node(struct scene *scene, struct node *node) {
	if (node) {
		scene_for_each_view(view, scene) {
			view_detach(view, node);
		}
		node_destroy(node);
	}
}

static struct node *create_node(struct scene *scene, const struct node_type *type, const char *id) {
	struct node *node = node_create(scene->resources.budget, type, id);
	scene_for_each_view(view, scene) {
		if (node && !view_attach(view, node)) {
			discard_node(scene, node);
			return NULL;
		}
	}
	return node;
}

/* A group as the command `group ID` makes it. */
static struct node *create_group(struct scene *scene, const char *id) {
	struct buffer record = budget_buffer(scene->resources.budget);
	size_t offset = value_open_record(&record, OP_GROUP, FIELD_NONE);
	value_put_data(&record, VALUE_TEXT, F_ID, id, strlen(id));
	value_close(&record, offset);
	struct node *group = record.failed ? NULL : create_node(scene, node_type_of(OP_GROUP), id);
	if (group) {
		group->record = (struct record *)record.data;
	} else {
		buffer_finish(&record);
	}
	return group;
}

static bool allocate(struct change *change) {
	struct scene *scene = change->scene;
	const struct record *record = change->seen.record;
	const char *page = record_text(record, F_PAGE);
	if (!change->node) {
		change->node = create_node(scene, change->type, record_text(record, F_ID));
	}
	bool needs_group = !find_group(change);
	if (needs_group) {
		change->new_group = create_group(scene, record_text(record, F_GROUP));
	}
	return (change->node && (!needs_group || change->new_group) &&
	        tree_reserve(&scene->tree, !merges(change) + needs_group) &&
	        (!page || (change->page = tree_hold_page(&scene->tree, page)))) ||
	       error_no_memory(change->seen.error);
}

static struct transition animation_of(const struct change *change) {
	return (struct transition){change->seen.now, record_number(change->seen.update, F_ANIMATE)};
}

static void announce_node(const struct change *change, struct node *node) {
	node->created_at = node->renewed_at = change->seen.now;
	change->scene->structure_revision += node_survives_restart(node);
	scene_for_each_view(view, change->scene) {
		view_layout_add(view, node, animation_of(change));
	}
}

static void start_animation(const struct change *change) {
	struct node *node = change->node;
	const struct record *record = change->seen.record;
	/* Between a tile's box and x y w h there are no numbers to ease, so the box alone glides. */
	if (record_is_tile(node->record) != record_is_tile(record)) {
		easing_finish(&node->easing);
		return;
	}
	easing_update(&node->easing, change->seen.budget, node->record, change->seen.update,
	              scene_first_view(change->scene)->screen, change->seen.now);
	bool new_image = node->image != change->image ||
	                 !value_equal(record_find(node->record, F_NAME), record_find(record, F_NAME));
	if (new_image && node->easing.from && animation_of(change).duration > 0) {
		list_for_each(struct view_node, view_node, &node->attachments, node_link) {
			view_node_start_fade(view_node);
		}
	}
}

static void take_record(struct change *change) {
	struct scene *scene = change->scene;
	struct node *node = change->node;
	tree_set_record(&scene->tree, node, (struct record *)change->merged.data, change->page);
	change->merged = budget_buffer(scene->resources.budget);
	change->page = NULL;
	if (node->image != change->image) {
		image_unref(node->image);
		node->image = image_ref(change->image);
	}
	scene->tree.screenfuls += change->screenfuls - node->screenfuls;
	node->screenfuls = change->screenfuls;
}

/* A control that lacks its options for now is no control, so no finger may stay on it. */
static void take_type(const struct change *change) {
	struct node *node = change->node;
	list_for_each(struct view_node, view_node, &node->attachments, node_link) {
		struct view *view = view_node->view;
		view->needs_layout = true;
		if (view->press.control == view_node) {
			view_release(view);
		}
		if (view->focus.control == view_node) {
			view_focus(view, NULL, 0, false);
		}
	}
	node->type = change->type;
}

static void commit(struct change *change) {
	struct scene *scene = change->scene;
	struct node *node = change->node;
	if (change->new_group) {
		tree_add(&scene->tree, change->new_group, &scene->tree.root);
		announce_node(change, change->new_group);
		change->new_group = NULL;
	}
	if (merges(change)) {
		scene_for_each_view(view, scene) {
			view_layout_change(view, node, change->seen.record, animation_of(change));
		}
		start_animation(change);
		if (node->type != change->type) {
			take_type(change);
		}
		take_record(change);
		tree_move(node, find_group(change));
		return;
	}
	if (change->old) {
		scene_remove(scene, change->old);
	}
	take_record(change);
	tree_add(&scene->tree, node, find_group(change));
	announce_node(change, node);
	change->old = node;
}

/* Drawing it a second time is spared where the first drawing is the one to show. */
static void show_change(const struct change *change) {
	struct node *node = change->node;
	scene_invalidate(change->scene, node);
	bool still = change->still && !node->easing.from && !node->stale;
	list_for_each(struct view_node, view_node, &node->attachments, node_link) {
		if (still && !view_node->fade) {
			view_node_take_still(view_node);
		}
	}
}

/*
 * An update that only annotates a node, as with `note`, does not show that its script is alive.
 * Nor does a declaration that changes the looks of what a source feeds.
 */
static bool renews(const struct change *change) {
	const struct record *update = change->seen.update;
	if (record_is(update, OP_HAS_VALUE)) {
		return record_mentions_any(update, FIELD_RENEWS);
	}
	if (change->base && record_find(change->base, F_SOURCE)) {
		return false;
	}
	value_for_each(value, &update->head) {
		if (value->field != F_ID && value->field != F_SEQ &&
		    !(fields[value->field].flags & FIELD_ANNOTATES)) {
			return true;
		}
	}
	return !change->base && !record_mentions_any(update, FIELD_ANNOTATES);
}

static void update_expiry(const struct change *change) {
	const struct record *update = change->seen.update;
	struct node *node = change->node;
	bool stale = record_boolean(update, F_STALE), renewed = !change->keeps_age && renews(change);
	if (renewed || change->drops_data) {
		bool age_is_unknown = stale && renewed && !record_find(update, F_AGE) &&
		                      !(node_ttl(node) > 0 && node_expires_by_removal(node));
		node->renewed_at =
			age_is_unknown ? -INFINITY : change->seen.now - record_number(update, F_AGE);
		node->restored = node->told_stale = node->unfed = false;
	}
	if (record_mentions(update, F_STALE)) {
		node->told_stale = stale;
	}
	scene_review_age(change->scene, node);
}

static bool update_state(const struct change *change) {
	struct node *node = change->node;
	bool starts_anew = change->drops_data || node->type != change->type;
	void *state = starts_anew ? NULL : node->state;
	if (change->type->update && !change->type->update(&state, &change->seen)) {
		return false;
	}
	if (starts_anew && node->state) {
		node->type->destroy(node->state);
	}
	node->state = state;
	return true;
}

static enum progress try_change(struct change *change) {
	const struct node_change *seen = &change->seen;
	if (!merge(change) || !check(change) ||
	    !tree_check_nesting(&change->scene->tree, change->old, seen->record, seen->error)) {
		return PROGRESS_FAILED;
	}
	if (changes_record(change)) {
		enum progress progress = try_drawing(change);
		if (progress != PROGRESS_DONE) {
			return progress;
		}
		if (!check_limits(change) || !allocate(change) || !update_state(change)) {
			return PROGRESS_FAILED;
		}
		commit(change);
		show_change(change);
	} else if (change->type->update) {
		if (!update_state(change)) {
			return PROGRESS_FAILED;
		}
		scene_invalidate(change->scene, change->node);
	}
	update_expiry(change);
	if (node_can_play(change->node) && record_boolean(change->seen.update, F_ENDED)) {
		scene_end_video(change->scene, change->node);
	}
	change->scene->revision++;
	return PROGRESS_DONE;
}

static struct change change_begin(struct scene *scene, const struct update *update, double now,
                                  bool restoring) {
	struct budget *budget = scene->resources.budget;
	double wall = scene_wall(scene) - (restoring ? scene_now(scene) - now : 0);
	struct change change = {
		.scene = scene,
		.type = node_type_of(record_op(update->record)),
		.seen = {NULL, update->record, budget, now, wall, update->error, update->warning,
	             update->descriptor},
		.merged = budget_buffer(budget),
		.image = update->image,
		.base = update->base,
		.drops_data = update->drops_data,
		.keeps_age = update->keeps_age,
		.restoring = restoring,
		.old = tree_find(&scene->tree, record_text(update->record, F_ID)),
	};
	if (change.old && record_op(change.old->record) == record_op(update->record)) {
		change.node = change.old;
	}
	return change;
}

static void change_finish(struct change *change) {
	struct scene *scene = change->scene;
	discard_node(scene, merges(change) ? NULL : change->node);
	discard_node(scene, change->new_group);
	tree_release_page(&scene->tree, change->page);
	buffer_finish(&change->merged);
	scene_for_each_view(view, scene) {
		drawing_reset(&view->spare);
	}
}

static enum progress apply(struct scene *scene, const struct update *update, double now,
                           bool restoring) {
	struct change change = change_begin(scene, update, now, restoring);
	enum progress progress = try_change(&change);
	change_finish(&change);
	return progress;
}

static bool try_state(const struct change *change) {
	void *state = NULL;
	bool valid = !change->type->update || change->type->update(&state, &change->seen);
	if (state) {
		change->type->destroy(state);
	}
	return valid;
}

enum progress scene_try_update(struct scene *scene, const struct update *update,
                               double *more_screenfuls) {
	struct change change = change_begin(scene, update, scene_now(scene), false);
	enum progress progress =
		merge(&change) && check(&change) ? try_drawing(&change) : PROGRESS_FAILED;
	if (progress == PROGRESS_DONE && !try_state(&change)) {
		progress = PROGRESS_FAILED;
	}
	*more_screenfuls = change.screenfuls - (change.old ? change.old->screenfuls : 0);
	change_finish(&change);
	return progress;
}

enum progress scene_update(struct scene *scene, const struct update *update) {
	return apply(scene, update, scene_now(scene), false);
}

enum progress scene_restore_node(struct scene *scene, const struct update *update, double then,
                                 double renewed_wall) {
	enum progress progress = apply(scene, update, then, true);
	if (progress != PROGRESS_DONE) {
		return progress;
	}
	struct node *node = tree_find(&scene->tree, record_text(update->record, F_ID));
	node->restored_wall = renewed_wall;
	node->renewed_at = scene_steady_time(scene, renewed_wall);
	node->restored = true;
	if (node_ttl(node) > 0) {
		scene_set_stale(scene, node, true);
		node->expires_at = NEVER;
	}
	return PROGRESS_DONE;
}
