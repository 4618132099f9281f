#include "render/refresh.h"

#include "render/shared_size.h"
#include "render/shift.h"
#include "render/trouble.h"
#include "render/view_layout.h"

void view_take_turns(struct view *view, double now) {
	view_judge(view, now);
	view->needs_layout |= view_next_turn(view) <= now;
	if (view->pages_turn && view->pages.turn_at <= now) {
		pages_turn(&view->pages, view->tree, now);
	}
}

void view_advance(struct view *view, double now) {
	if (now < view->next_motion) {
		return;
	}
	view->next_motion = view_follow_shift(view, now);
	for (size_t i = 0; i < view->stack_count; i++) {
		struct view_node *view_node = view->stack[i];
		if (!view_node || !list_empty(&view_node->work_link)) {
			continue;
		}
		if (view_node->redraw_at <= now) {
			/* A tile that has its content's size, such as a clock's, may need another by now. */
			view->needs_layout |=
				view_node_is_measured(view_node) && view_node->measurements.changes_at <= now;
			view_invalidate(view, view_node);
		} else {
			view->next_motion = fmin(view->next_motion, view_node->redraw_at);
		}
	}
	view_take_turns(view, now);
	if (!view->needs_layout) {
		view->next_motion = fmin(view->next_motion, view_next_turn(view));
	}
}

void view_resume(struct view *view) {
	list_take_all(&view->dirty, &view->decoding);
	list_take_all(&view->dirty, &view->buffering);
}

void view_clock_jumped(struct view *view) {
	tree_for_each(node, view->tree) {
		if (record_has_box(node->record)) {
			struct view_node *view_node = view_find(view, node);
			view->needs_layout |= view_node_is_measured(view_node);
			view_invalidate(view, view_node);
		}
	}
}

/* One that moves keeps its last picture while it waits, so nobody else need wait for it. */
static void redraw(struct view *view, struct view_node *view_node, double now) {
	list_remove(&view_node->work_link);
	bool moving = view_node->redraw_at != NEVER && !box_empty(view_node->drawing.bounds);
	if (view_node_redraw(view_node, now) == PROGRESS_WAIT) {
		view_node->redraw_at = moving ? now : NEVER;
		list_append(moving ? &view->buffering : &view->decoding, &view_node->work_link);
	} else if (view_node->place.shown) {
		view->next_motion = fmin(view->next_motion, view_node->redraw_at);
	}
}

static void lay_out_if_needed(struct view *view, double now) {
	if (view->refreshed_style_revision != view->style_revision) {
		view->refreshed_style_revision = view->style_revision;
		tree_for_each(node, view->tree) {
			view_invalidate(view, view_find(view, node));
		}
	}
	view_judge(view, now);
	if (view->needs_layout) {
		view_layout(view, now);
	}
}

enum progress view_refresh(struct view *view, double deadline) {
	double now = scene_clock_now(view->resources->clock);
	lay_out_if_needed(view, now);
	while (!list_empty(&view->dirty) || view->needs_sharing) {
		if (list_empty(&view->dirty)) {
			view_share_sizes(view);
			continue;
		}
		redraw(view, CONTAINER_OF(view->dirty.next, struct view_node, work_link), now);
		if (clock_now() > deadline && !list_empty(&view->dirty)) {
			return PROGRESS_MORE;
		}
	}
	enum progress progress = glass_refresh(view, deadline);
	return progress == PROGRESS_DONE ? page_transition_refresh(view, now, deadline) : progress;
}

enum progress view_refresh_node(struct view *view, const struct node *node) {
	struct view_node *view_node = view_find(view, node);
	double now = scene_clock_now(view->resources->clock);
	if (!list_empty(&view_node->work_link) || view_node->redraw_at <= now ||
	    view_node->style_revision != view->style_revision) {
		redraw(view, view_node, now);
	}
	bool lacks_image = !list_empty(&view_node->work_link) && view_node->redraw_at == NEVER;
	return lacks_image ? PROGRESS_WAIT : PROGRESS_DONE;
}
