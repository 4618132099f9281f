#include "render/view.h"

void view_init(struct view *view, struct resources *resources, struct tree *tree) {
	*view = (struct view){
		.resources = resources,
		.tree = tree,
		.canvas = {.color = OPAQUE_BLACK, .blank = true},
		.next_turn_at = NEVER,
		.settings = DISPLAY_SETTINGS_DEFAULT,
		.painter.rasterizer = resources->rasterizer,
		.next_motion = NEVER,
		.next_judging = NEVER,
	};
	list_init(&view->dirty);
	list_init(&view->unjudged);
	list_init(&view->decoding);
	list_init(&view->buffering);
	drawing_init(&view->spare, resources->rasterizer, view->screen);
	drawing_init(&view->backdrop, resources->rasterizer, view->screen);
	strip_init(view);
}

void view_finish(struct view *view) {
	strip_finish(view);
	view_trim(view);
	drawing_finish(&view->spare);
	drawing_finish(&view->backdrop);
	canvas_finish(&view->canvas);
	painter_finish(&view->painter);
	glass_finish(&view->glass);
}

bool view_resize(struct view *view, struct box screen, bool mono) {
	if (!painter_reserve(&view->painter, screen.x1) || !canvas_grow(&view->canvas, screen)) {
		return false;
	}
	view->screen = screen;
	view->mono = mono;
	return true;
}

void view_set_theme(struct view *view, const struct record *theme) {
	theme_init(&view->theme, theme, view->screen, view->mono, view->palette);
	view->next_motion = 0; /* `display shift` may be new. */
	view->strip.is_off = theme && !record_boolean(theme, F_STRIP);
	glass_follow_theme(view);
	view->sizes =
		sizes_choose(view->screen, sizes_usual_height(view->screen), view->theme.font_size);
	view->style_revision++;
	view->needs_layout = true;
}

void view_reuse_drawing(const struct view *view, struct drawing *drawing) {
	if (box_equal(drawing->screen, view->screen)) {
		drawing_reset(drawing);
	} else {
		drawing_finish(drawing);
		drawing_init(drawing, view->resources->rasterizer, view->screen);
	}
	drawing->palette = view->palette;
}

struct draw_context view_context(const struct view *view, struct drawing *drawing,
                                 const struct node_type *type, const struct record *record,
                                 struct error *error) {
	view_reuse_drawing(view, drawing);
	return (struct draw_context){
		.view = view,
		.verdict = &verdict_healthy,
		.resources = view->resources,
		.screen = view->screen,
		.mono = view->mono,
		.theme = &view->theme,
		.sizes = &view->sizes,
		.tree = view->tree,
		.pages = &view->pages,
		.glass = &view->glass,
		.frame = view->screen,
		.opacity = 1,
		.dimming = 1,
		.type = type,
		.record = record,
		.target = record,
		.drawing = drawing,
		.error = error,
	};
}

bool view_attach(struct view *view, struct node *node) {
	/* A node can bring a new group with it, and the strip, a notice and a dialog stand on top. */
	return budget_reserve(view->resources->budget, &view->stack, &view->stack_capacity,
	                      view->tree->by_id.count + 5, sizeof(struct view_node *)) &&
	       view_node_create(view, node);
}

void view_detach(struct view *view, struct node *node) {
	struct view_node *view_node = view_find(view, node);
	if (!view_node) {
		return;
	}
	if (view_node->place.shown) {
		region_add(&view->damage, view_node_bounds(view_node));
		view->stack[view_node->stack_index] = NULL;
	}
	view->needs_layout |= severity_is_alarm(view_node->judged_severity);
	if (view->press.control == view_node) {
		view_release(view);
	}
	if (view->focus.control == view_node) {
		view_focus(view, NULL, 0, false);
	}
	view_node_destroy(view_node);
}

void view_trim(struct view *view) {
	if (!list_empty(&view->tree->overlays.children)) {
		return;
	}
	budget_free(view->stack);
	view->stack = NULL;
	view->stack_count = view->stack_capacity = 0;
}

struct view_node *view_find(const struct view *view, const struct node *node) {
	list_for_each(struct view_node, view_node, &node->attachments, node_link) {
		if (view_node->view == view) {
			return view_node;
		}
	}
	return NULL;
}

void view_invalidate(struct view *view, struct view_node *view_node) {
	list_remove(&view_node->work_link);
	list_append(&view->dirty, &view_node->work_link);
	measurements_forget(&view_node->measurements);
	if (view_node->own_verdict || view_node->node->stale || view_node->had_trouble) {
		list_remove(&view_node->judge_link);
		list_append(&view->unjudged, &view_node->judge_link);
	}
}
