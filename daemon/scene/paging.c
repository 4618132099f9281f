/* What turns pages, apart from the cycle, which stands still while its screen is dark. */

#include <string.h>

#include "scene/scene.h"

static void note_turn(struct scene *scene, struct view *view) {
	pages_plan_turn(&view->pages, &scene->tree, scene_now(scene));
	view->needs_layout = true;
	view->pages_turn &= view->pages.can_turn;
}

/* Returns when it has to be called again. */
static double advance_view(struct scene *scene, struct view *view, bool changed) {
	double next = pages_advance(&view->pages, &scene->tree, scene_now(scene),
	                            view->settings.used_at, &changed);
	if (changed) {
		note_turn(scene, view);
	}
	return next;
}

void scene_review_pages(struct scene *scene) {
	uint64_t revision = scene->tree.page_revision;
	double next = scene_now(scene) + tree_review_pages(&scene->tree, scene_wall(scene));
	scene_for_each_view(view, scene) {
		next = fmin(next, advance_view(scene, view, scene->tree.page_revision != revision));
	}
	scene->next_expiry = fmin(scene->next_expiry, next);
}

static void note_choice(struct scene *scene, struct view *view) {
	scene->next_expiry = fmin(scene->next_expiry, advance_view(scene, view, true));
	scene->revision++;
}

/* The page alone is saved with the next autosave, and what a sign needs to run by itself soon. */
void scene_show(struct scene *scene, struct view *view, const struct record *show) {
	const struct pages *pages = &view->pages, before = *pages;
	pages_show(&view->pages, show, scene_now(scene));
	scene->structure_revision += pages->cycle_seconds != before.cycle_seconds ||
	                             pages->transition.kind != before.transition.kind ||
	                             strcmp(pages->home, before.home) != 0;
	note_choice(scene, view);
}

void scene_turn_to(struct scene *scene, struct view *view, const char *page) {
	pages_turn_to(&view->pages, &scene->tree, page, scene_now(scene));
	note_choice(scene, view);
}

void scene_end_video(struct scene *scene, const struct node *node) {
	scene_for_each_view(view, scene) {
		if (pages_end_video(&view->pages, &scene->tree, node, scene_now(scene))) {
			note_choice(scene, view);
		}
	}
}

bool scene_set_page(struct scene *scene, const struct record *page, struct error *error) {
	uint64_t revision = scene->tree.page_revision;
	if (!tree_set_page(&scene->tree, page, error)) {
		return false;
	}
	if (scene->tree.page_revision != revision) {
		double steady_for =
			tree_review_page(&scene->tree, record_text(page, F_ID), scene_wall(scene));
		scene->next_expiry = fmin(scene->next_expiry, scene_now(scene) + steady_for);
		scene->structure_revision++;
		scene_for_each_view(view, scene) {
			view->needs_layout = true;
		}
	}
	return true;
}
