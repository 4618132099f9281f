#pragma once

/*
 * How one page gives way to the next. Each is composed once into a picture of its own, and a frame
 * only mixes or moves the two. The pictures exist while the transition lasts.
 */

#include "base/progress.h"
#include "protocol/fields.h"
#include "protocol/limits.h"
#include "raster/bitmap.h"
#include "raster/mix.h"
#include "raster/region.h"
#include "render/bands.h"

struct view;

struct page_transition {
	enum transition_kind kind;
	bool backward;  /* The next slide goes to the right. */
	bool too_slow;  /* The screen takes too few frames a second to show one. */
	bool has_shown; /* The view was laid out at this size, with `page` on it. */
	char page[LIMIT_NAME_BYTES + 1];

	struct bitmap *pictures; /* One above the other, or NULL between transitions. */
	struct surface before, after;
	int direction;          /* Of a slide: 1 to the left, or -1. 0 for a fade. */
	struct box moving;      /* The rows that slide. The rest fades. */
	struct region outdated; /* Of `after`, besides `bands`. */
	struct bands bands;
	double begun_at, starts_at; /* It starts once the new page has its images, or else is NAN. */
	double progress;            /* From 0 to 1, as of the last refresh. */
	bool has_changed;           /* Since the last refresh that ended. */
};

/* Call it before each layout. If the page has changed, it keeps the picture of the old one. */
void page_transition_prepare(struct view *view, double now);

/* The last step of a refresh: PROGRESS_DONE, or PROGRESS_MORE. */
enum progress page_transition_refresh(struct view *view, double now, double deadline);

static inline bool page_transition_runs(const struct page_transition *transition) {
	return transition->pictures;
}

/* As view_compose_part, for this point of a transition. `strip` is its room. */
struct mix page_transition_compose(const struct page_transition *transition, struct surface strip);

/* Ends any at once, as when the screen changes size. None begins with the next layout. */
void page_transition_cancel(struct page_transition *transition);
