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
	bitmap_unref(transition->pictures);
	transition->pictures = NULL;
}

void page_transition_cancel(struct page_transition *transition) {
	free_pictures(transition);
	transition->has_shown = false;
}

static bool create_pictures(struct page_transition *transition, const struct view *view) {
	struct box screen = view->screen;
	struct bitmap *both = transition->pictures =
		bitmap_create(view->resources->budget, BITMAP_ARGB, screen.x1, 2 * screen.y1);
	if (both) {
		transition->before = (struct surface){bitmap_row(both, 0), screen.x1, screen};
		transition->after = (struct surface){bitmap_row(both, screen.y1), screen.x1, screen};
	}
	return both;
}

static double compose_band(const struct view *view, const struct surface *picture,
                           struct bands *bands) {
	struct surface band = view_compose_layers(view, bands_take(bands), view->stack_count);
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
	if (!page_transition_runs(transition) && !create_pictures(transition, view)) {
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

/* The page that has the leftmost column of `box` at this point of a slide, as far as it reaches. */
static struct surface slid_page(const struct page_transition *transition, struct box box) {
	int width = transition->before.area.x1, done = (int)lround(transition->progress * width);
	int dx = -transition->direction * done;
	struct surface page = transition->before;
	if (box.x0 < dx || box.x0 >= dx + width) {
		page = transition->after;
		dx += transition->direction * width;
	}
	page.area.x0 += dx;
	page.area.x1 += dx;
	return surface_window(&page, box);
}

struct mix page_transition_compose(const struct page_transition *transition, struct surface strip) {
	struct box moving =
		transition->direction ? box_intersect(transition->moving, strip.area) : (struct box){0};
	if (box_equal(moving, strip.area)) {
		return mix_of_one(slid_page(transition, moving));
	}
	struct mix mix =
		mix_of_two(surface_window(&transition->before, strip.area),
	               surface_window(&transition->after, strip.area), transition->progress, strip);
	if (box_empty(moving)) {
		return mix;
	}
	mix_store(&mix);
	while (!box_empty(moving)) {
		struct surface page = slid_page(transition, moving);
		surface_copy(&strip, &page);
		moving.x0 = page.area.x1;
	}
	return mix_of_one(strip);
}
