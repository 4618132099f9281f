#pragma once

#include "model/page.h"
#include "protocol/limits.h"
#include "render/pages/transition.h"

#define PAGE_NAME_BYTES (LIMIT_NAME_BYTES + 1)

/* Which page one screen shows. */
struct pages {
	char chosen[PAGE_NAME_BYTES]; /* Empty for the home page, or else the first. */
	char start[PAGE_NAME_BYTES];  /* What `show` asked for. */
	/*
	 * The chosen page has had objects, or the scene was cleared since it was chosen. Whenever it
	 * has none now, the first page shows in its place, so that the screen is not left blank.
	 */
	bool may_yield;
	bool insisted; /* The chosen page shows even while it is not due. */
	bool swipes;   /* A swipe turns the page. */

	double cycle_seconds; /* 0 without a `cycle`. */
	bool stopped;         /* `show` has stopped the cycle, so not even a page's `for` starts one. */
	char timed[PAGE_NAME_BYTES]; /* The page whose turn began at `since`. */
	double since, turn_at;
	bool can_turn;

	/* A page that shows for a while, over whatever the rest says. */
	struct visit {
		char page[PAGE_NAME_BYTES]; /* Empty for none. */
		double since, until;
		bool video;
	} visit;

	char home[PAGE_NAME_BYTES];
	double home_after; /* 0 for the default. */
	bool strayed;      /* A person or a command has chosen the page, at `since`. */

	struct page_transition transition;
};

/* NULL when there is none. It lasts until an object or the page changes. */
const char *pages_current(const struct pages *pages, const struct tree *tree);

/* The page that the cycle or the end of a visit will bring, and when. NULL if none is to come. */
const char *pages_next(const struct pages *pages, const struct tree *tree, double *at);

/* Call it before a node leaves its page. */
void pages_note_departure(struct pages *pages, const struct node *node);

/* Whether the cycle has anywhere to go. */
bool pages_can_turn(const struct pages *pages, const struct tree *tree);

/* The same, and it sets `turn_at`. Call it after any change to the pages. */
bool pages_plan_turn(struct pages *pages, const struct tree *tree, double now);

/* Call it at `turn_at`. A page whose video still plays stays on. */
void pages_turn(struct pages *pages, const struct tree *tree, double now);

/* A node's video has played to its end. True if that has changed the page. */
bool pages_end_video(struct pages *pages, const struct tree *tree, const struct node *node,
                     double now);

/*
 * Ends a visit, or returns home, if that is due; and then sets `*changed`. `used_at` is the time of
 * the last touch. Returns when to call again.
 */
double pages_advance(struct pages *pages, const struct tree *tree, double now, double used_at,
                     bool *changed);

/* Turns to the page that a person chose. A cycle goes on from there, after a whole turn. */
void pages_turn_to(struct pages *pages, const struct tree *tree, const char *page, double now);

/* The names in `order`, or if that is NULL, the first pages that are due. Returns how many. */
int pages_list(const struct tree *tree, const struct value *order,
               const char *names[LIMIT_OPTIONS]);

/* Carries out a checked `show`. */
void pages_show(struct pages *pages, const struct record *show, double now);

/* Whether it takes a `show` to get here, a visit aside. The next writes its members. */
bool pages_were_chosen(const struct pages *pages, const struct tree *tree);
void pages_encode_members(struct buffer *out, const struct pages *pages, const struct tree *tree);
