#include "scene/scene.h"

#include <stdlib.h>

#include "protocol/json_writer.h"
#include "render/refresh.h"
#include "render/view_layout.h"
#include "scene/declaration.h"
#include "scene/loading.h"
#include "scene/painting.h"

static void handle_decoded(void *data) {
	struct scene *scene = data;
	scene_for_each_view(view, scene) {
		view_resume(view);
	}
	scene->listener->decoded(scene->listener_data);
}

bool scene_init(struct scene *scene, struct budget *budget, const struct scene_clock *clock,
                struct worker *worker, const struct scene_listener *listener, void *data) {
	*scene = (struct scene){.listener = listener, .listener_data = data, .next_expiry = NEVER};
	tree_init(&scene->tree, budget);
	list_init(&scene->views);
	return resources_init(&scene->resources, budget, clock, worker, handle_decoded, scene);
}

void scene_finish(struct scene *scene) {
	if (!scene->listener) {
		return;
	}
	tree_forget_page_settings(&scene->tree);
	scene_remove_all(scene);
	scene_for_each_view(view, scene) {
		page_transition_cancel(&view->pages.transition);
		view_finish(view);
		free(view);
	}
	while (scene->declarations.count) {
		scene_forget_declaration(scene, index_item(&scene->declarations, 0));
	}
	budget_free(scene->theme);
	resources_finish(&scene->resources);
}

struct view *scene_add_view(struct scene *scene) {
	struct view *view = malloc(sizeof *view);
	if (view) {
		view_init(view, &scene->resources, &scene->tree);
		view->index = scene->view_count++;
		list_append(&scene->views, &view->link);
	}
	return view;
}

void scene_put_screen(struct buffer *out, const struct scene *scene, const struct view *view) {
	if (scene->view_count > 1) {
		json_put_number(out, "screen", view->index + 1);
	}
}

bool scene_resize(struct scene *scene, struct view *view, int width, int height, bool mono) {
	struct box screen = {0, 0, width, height};
	struct box kept = view->canvas.borrowed ? (struct box){0} : view->canvas.surface.area;
	if (!box_equal(screen, view->screen) || mono != view->mono) {
		if (!view_resize(view, screen, mono)) {
			return false;
		}
		page_transition_cancel(&view->pages.transition);
		view_set_theme(view, scene->theme);
		painting_extend_base(view, (struct box){kept.x1, 0, screen.x1, kept.y1});
		painting_extend_base(view, (struct box){0, kept.y1, screen.x1, screen.y1});
	}
	view->damage = (struct region){0};
	region_add(&view->damage, screen);
	return true;
}

bool scene_check_theme(const struct record *update, struct error *error) {
	struct locale locale;
	if (!locale_init(&locale, record_text(update, F_LOCALE), error)) {
		return false;
	}
	locale_finish(&locale);
	return true;
}

bool scene_set_theme(struct scene *scene, const struct record *update, struct error *error) {
	struct locale locale;
	if (!locale_init(&locale, record_text(update, F_LOCALE), error)) {
		return false;
	}
	struct buffer merged = budget_buffer(scene->resources.budget);
	record_merge(&merged, scene->theme, update, FIELD_TRANSIENT);
	bool failed = merged.failed;
	if (failed || (scene->theme && value_equal(&record_in(&merged)->head, &scene->theme->head))) {
		buffer_finish(&merged);
		locale_finish(&locale);
		return !failed || error_no_memory(error);
	}
	if (record_mentions(update, F_LOCALE)) {
		locale_finish(&scene->resources.locale);
		scene->resources.locale = locale;
	}
	budget_free(scene->theme);
	scene->theme = (struct record *)merged.data;
	scene->revision++;
	scene_for_each_view(view, scene) {
		view_set_theme(view, scene->theme);
	}
	return true;
}

void scene_set_in_sight(struct scene *scene, struct node *node, bool in_sight) {
	if (node->in_sight != in_sight) {
		node->in_sight = in_sight;
		scene->listener->sight(scene->listener_data, node->id, in_sight);
	}
}

void scene_put_behind(struct scene *scene, struct node *node, struct node *sibling) {
	list_remove(&node->sibling_link);
	list_append(&sibling->sibling_link, &node->sibling_link);
	scene_for_each_view(view, scene) {
		view->needs_layout = true;
		for (struct node *moved = node; moved && node_is_within(moved, node);
		     moved = node_next(moved)) {
			view_node_damage(view_find(view, moved));
		}
	}
	scene->revision++;
}

void scene_invalidate(struct scene *scene, struct node *node) {
	list_for_each(struct view_node, view_node, &node->attachments, node_link) {
		view_invalidate(view_node->view, view_node);
		view_node->view->needs_layout |= view_node_is_measured(view_node);
	}
}

void scene_remove(struct scene *scene, struct node *node) {
	node_for_each_child(member, node) {
		scene_remove(scene, member);
	}
	scene_for_each_view(view, scene) {
		view_layout_remove(view, node);
		view_detach(view, node);
	}
	scene_set_in_sight(scene, node, false);
	scene->stale_count -= node->stale;
	scene->structure_revision += node_survives_restart(node);
	tree_remove(&scene->tree, node);
	node_destroy(node);
}

void scene_remove_all(struct scene *scene) {
	/* From the end of the index, so that nothing in it has to move. */
	const struct index *by_id = &scene->tree.by_id;
	while (by_id->count) {
		scene_remove(scene, by_id->entries[by_id->count - 1].item);
	}
	tree_trim(&scene->tree);
	scene_for_each_view(view, scene) {
		view_trim(view);
		view->pages.may_yield = true;
		view->needs_layout = true;
	}
	scene_sweep_images(scene);
}

void scene_set_stale(struct scene *scene, struct node *node, bool stale) {
	scene->stale_count += (size_t)stale - node->stale;
	node->stale = stale;
	scene_invalidate(scene, node);
}

void scene_review_age(struct scene *scene, struct node *node) {
	double ttl = node_ttl(node);
	node->expires_at = ttl > 0 ? node->renewed_at + ttl : NEVER;
	/* A ttl that has run out by now, and had not before, is left to scene_expire. */
	bool has_expired =
		node->stale && ttl > 0 && (node->restored || node->expires_at <= scene_now(scene));
	bool was_stale = node->stale, stale = has_expired || node->told_stale || node->unfed;
	if (stale || was_stale) {
		scene_set_stale(scene, node, stale);
	}
	if (stale && !node_expires_by_removal(node)) {
		node->expires_at = NEVER;
	}
	scene->next_expiry = fmin(scene->next_expiry, node->expires_at);
	if (stale && !was_stale) {
		scene->listener->stale(scene->listener_data, node->id);
	}
}

double scene_steady_time(const struct scene *scene, double wall) {
	double ago = scene_wall(scene) - wall;
	return ago > -1 && wall > 0 ? scene_now(scene) - fmax(ago, 0) : -INFINITY;
}

void scene_clock_jumped(struct scene *scene) {
	tree_for_each(node, &scene->tree) {
		if (node->restored) {
			node->renewed_at = scene_steady_time(scene, node->restored_wall);
		}
	}
	scene_for_each_view(view, scene) {
		view_clock_jumped(view);
	}
	scene_review_pages(scene);
	/* The times in the last save may be by a clock that was wrong. */
	scene->revision += scene->tree.by_id.count > 0;
}

static void expire_members(struct scene *scene, struct node *group, double now) {
	node_for_each_child(node, group) {
		if (node->expires_at <= now && node_expires_by_removal(node)) {
			scene_remove(scene, node);
			continue;
		}
		if (node->expires_at <= now) {
			scene_set_stale(scene, node, true);
			node->expires_at = NEVER;
			scene->listener->stale(scene->listener_data, node->id);
		}
		scene->next_expiry = fmin(scene->next_expiry, node->expires_at);
		expire_members(scene, node, now);
	}
}

void scene_expire(struct scene *scene) {
	double now = scene_now(scene);
	if (now >= scene->next_expiry) {
		scene->next_expiry = NEVER;
		expire_members(scene, &scene->tree.root, now);
		scene_review_pages(scene);
	}
}
