#include "render/pages/transition.h"

#include <stdio.h>
#include <string.h>

#include "render/compose.h"
#include "render/refresh.h"

#define TRANSITION_SECONDS 0.6
/* The old page stays for this long at most, while the images of the new one are decoded. */
#define LONGEST_WAIT_SECONDS 2
/* The old page is composed in one go, so with more work than this, clients would have to wait. */
#define MOST_SCREENFULS 100

static void free_pictures(struct page_transition *transition) {
	budget_free(transition->before.pixels);
	budget_free(transition->after.pixels);
	transition->before = transition->after = (struct surface){0};
}

void page_transition_cancel(struct page_transition *transition) {
	free_pictures(transition);
	transition->has_shown = false;
}

static struct surface create_picture(const struct view *view) {
	size_t bytes = box_area(view->screen) * sizeof(uint32_t);
	return (struct surface){budget_alloc(view->resources->budget, bytes), view->screen.x1,
	                        view->screen};
}

static double compose_band(const struct view *view, const struct surface *picture,
                           struct bands *bands) {
	struct surface band =
		view_compose_layers(view, &view->painter, bands_take(bands), view->stack_count);
	surface_copy(picture, &band);
	return bands_lap(bands);
}

/* Adds the rows in which the page shows anything. What is on every page, such as tabs, stays. */
static void add_moving_rows(struct page_transition *transition, const struct view *view) {
	for (size_t i = 0; i < view->stack_count; i++) {
		struct box box =
			view->stack[i] && view->stack[i]->node->page
				? box_union(view_node_bounds(view->stack[i]), view->stack[i]->place.box)
				: (struct box){0};
		if (!box_empty(box)) {
			box = box_intersect((struct box){0, box.y0, view->screen.x1, box.y1}, view->screen);
			transition->moving = box_union(transition->moving, box);
		}
	}
}

/* Without the memory for it, the page changes at once. */
static void begin(struct page_transition *transition, struct view *view, double now) {
	if (!page_transition_runs(transition)) {
		transition->before = create_picture(view);
		transition->after = create_picture(view);
	}
	if (!transition->before.pixels || !transition->after.pixels) {
		free_pictures(transition);
		return;
	}
	for (struct bands bands = view_bands(view, view->screen); bands_left(&bands);) {
		compose_band(view, &transition->before, &bands);
	}
	transition->direction = transition->kind == TRANSITION_FADE ? 0 : transition->backward ? -1 : 1;
	transition->moving = (struct box){0};
	add_moving_rows(transition, view);
	transition->outdated = (struct region){0};
	transition->bands = view_bands(view, view->screen);
	transition->begun_at = now;
	transition->starts_at = NAN;
	transition->progress = 0;
}

/* A page whose objects were removed is no longer there to be pictured. A dialog must not move. */
static bool can_begin(const struct page_transition *transition, const struct view *view) {
	const struct tree *tree = view->tree;
	bool has_old =
		*transition->page ? tree_has_page(tree, transition->page) : view->stack_count > 0;
	return transition->kind && transition->has_shown && !transition->too_slow && has_old &&
	       tree->screenfuls <= MOST_SCREENFULS && list_empty(&tree->overlays.children);
}

void page_transition_prepare(struct view *view, double now) {
	struct page_transition *transition = &view->pages.transition;
	const char *page = pages_current(&view->pages, view->tree) ?: "";
	if (strcmp(page, transition->page) != 0 && can_begin(transition, view)) {
		begin(transition, view, now);
	}
	snprintf(transition->page, sizeof transition->page, "%s", page);
	transition->has_shown = true;
	transition->backward = false;
	transition->layouts++;
}

/* What the new page changes meanwhile, such as a video's frame, is composed again, and no more. */
static enum progress update_after(struct page_transition *transition, struct view *view,
                                  double deadline) {
	if (isnan(transition->starts_at) && bands_left(&transition->bands) &&
	    box_equal(transition->bands.left, view->screen)) {
		view->damage = (struct region){0};
	}
	region_merge(&transition->outdated, &view->damage, view->screen);
	view->damage = (struct region){0};
	while (bands_left(&transition->bands) || transition->outdated.count) {
		transition->has_changed = true;
		if (!bands_left(&transition->bands)) {
			struct box box = transition->outdated.boxes[--transition->outdated.count];
			transition->bands = view_bands(view, box);
		} else if (compose_band(view, &transition->after, &transition->bands) > deadline) {
			return PROGRESS_MORE;
		}
	}
	return PROGRESS_DONE;
}

enum progress page_transition_refresh(struct view *view, double now, double deadline) {
	struct page_transition *transition = &view->pages.transition;
	if (!page_transition_runs(transition)) {
		return PROGRESS_DONE;
	}
	if (now >= transition->starts_at + TRANSITION_SECONDS ||
	    now >= transition->begun_at + LONGEST_WAIT_SECONDS + TRANSITION_SECONDS) {
		free_pictures(transition);
		region_add(&view->damage, view->screen);
		return PROGRESS_DONE;
	}
	if (update_after(transition, view, deadline) == PROGRESS_MORE) {
		return PROGRESS_MORE;
	}
	if (isnan(transition->starts_at) &&
	    (!view_is_decoding(view) || now >= transition->begun_at + LONGEST_WAIT_SECONDS)) {
		transition->starts_at = now;
		add_moving_rows(transition, view);
	}
	struct transition span = {transition->starts_at, TRANSITION_SECONDS};
	double progress = isnan(span.start) ? 0 : transition_progress(span, now);
	if (transition->has_changed || progress != transition->progress) {
		region_add(&view->damage, view->screen);
	}
	transition->has_changed = false;
	transition->progress = progress;
	view->next_motion = fmin(view->next_motion, now);
	return PROGRESS_DONE;
}

/* Copies what falls within `to` of a picture that is moved to the right by `dx`. */
static void copy_moved(const struct surface *to, struct surface picture, int dx) {
	picture.area.x0 += dx;
	picture.area.x1 += dx;
	if (!box_empty(box_intersect(to->area, picture.area))) {
		surface_copy(to, &picture);
	}
}

void page_transition_compose(const struct page_transition *transition,
                             const struct surface *strip) {
	struct surface before = surface_window(&transition->before, strip->area);
	struct surface after = surface_window(&transition->after, strip->area);
	struct box moving =
		transition->direction ? box_intersect(transition->moving, strip->area) : (struct box){0};
	if (!box_equal(moving, strip->area)) {
		surface_cross_fade(strip, &before, &after, transition->progress);
	}
	if (!box_empty(moving)) {
		struct surface rows = surface_window(strip, moving);
		int width = transition->before.area.x1, done = (int)lround(transition->progress * width);
		copy_moved(&rows, transition->before, -transition->direction * done);
		copy_moved(&rows, transition->after, transition->direction * (width - done));
	}
}
